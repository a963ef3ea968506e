runs:
  common:
    when: "@3:"
    files: include/nvshmem_host.h
    compile: >-
      $cxx -O2 -std=c++17 $here/nvshmem.cpp -I$prefix/include -I${cuda}/include -I${cuda}/include/cccl
      $libraries -lnvshmem_host -ldl
    needs: cuda
    environment: {DOCTOR_MEMORY: cuda, NVSHMEM_SYMMETRIC_SIZE: 64M}
    one_host: {NVSHMEM_BOOTSTRAP_UID_SOCK_IFNAME: lo}
    seconds: 60
  tests:
    p2p:
      environment: {NVSHMEM_REMOTE_TRANSPORT: none}
      through: {find: 'the peer is reached by (.*)', expect: p2p}
    network:
      skip: there is no test of its transports between nodes
