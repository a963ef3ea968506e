runs:
  common:
    when: "@1.9:"
    files: include/rdma/fabric.h
    compile: $cc -O2 $here/libfabric.c -I$prefix/include $libraries -lfabric -ldl
    network: true
    one_host: {FI_TCP_IFACE: lo, FI_UDP_IFACE: lo, FI_SOCKETS_IFACE: lo}
  tests:
    shm:
      needs: shm
      network: false
      environment: {FI_PROVIDER: shm}
      through: &provider {find: 'doctor: provider ([^ ]+)', expect: shm}
    tcp:
      needs: tcp
      environment: {FI_PROVIDER: tcp}
      through: {<<: *provider, expect: 'tcp(;ofi_rxm)?'}
    udp:
      needs: [udp, rxd]  # which makes it reliable
      environment: {FI_PROVIDER: udp}
      through: {<<: *provider, expect: udp;ofi_rxd}
    sockets:
      needs: sockets
      environment: {FI_PROVIDER: sockets}
      through: {<<: *provider, expect: sockets}
    verbs:
      needs: verbs
      environment: {FI_PROVIDER: verbs}
      through: {<<: *provider, expect: verbs.*}
    efa:
      needs: efa
      environment: {FI_PROVIDER: efa}
      through: {<<: *provider, expect: efa}
    cxi:
      needs: cxi
      environment: {FI_PROVIDER: cxi}
      through: {<<: *provider, expect: cxi}
    opx:
      needs: opx
      environment: {FI_PROVIDER: opx}
      through: {<<: *provider, expect: opx}
    psm2:
      needs: psm2
      environment: {FI_PROVIDER: psm2}
      through: {<<: *provider, expect: psm2}
    psm3:
      needs: psm3
      environment: {FI_PROVIDER: psm3}
      through: {<<: *provider, expect: psm3}
    cuda:
      needs: [cuda, shm]
      network: false
      environment: {FI_PROVIDER: shm, DOCTOR_MEMORY: cuda}
      through: *provider
    rocm: {needs: rocm, skip: there is no test of an AMD GPU's memory}
