runs:
  common:
    when: "@1.10:"
    files: include/ucp/api/ucp.h
    compile: $cc -O2 $here/ucx.c -I$prefix/include $libraries -lucp -lucs -ldl
  tests:
    default:
      network: true
      one_host: &loopback {UCX_NET_DEVICES: lo}
      through: &lanes {find: 'lane\[[0-9]+\]: +[0-9]+:([a-z0-9_]+)/'}
    shm:
      needs: shm
      environment: {UCX_TLS: sm}
      through: {<<: *lanes, expect: posix|sysv|cma|knem|xpmem}
    tcp:
      needs: tcp
      network: true
      environment: {UCX_TLS: tcp}
      one_host: *loopback
      through: {<<: *lanes, expect: tcp}
    rc:
      needs: rc
      network: true
      environment: {UCX_TLS: rc}
      through: {<<: *lanes, expect: rc_.*, ignore: ud_.*}  # which only connects them
    dc:
      needs: dc
      network: true
      environment: {UCX_TLS: dc}
      through: {<<: *lanes, expect: dc_.*}
    ud:
      needs: ud
      network: true
      environment: {UCX_TLS: ud}
      through: {<<: *lanes, expect: ud_.*}
    cuda:
      needs: cuda
      environment: {DOCTOR_MEMORY: cuda, UCX_TLS: "sm,cuda"}
      through: *lanes
    cuda-network:
      needs: cuda
      network: true
      environment: {DOCTOR_MEMORY: cuda, UCX_TLS: "^sm,cuda_ipc"}
      one_host: *loopback
      through: *lanes
    rocm: {needs: rocm, skip: there is no test of an AMD GPU's memory}
