runs:
  common:
    compile:  # Debian's names come first, since its plain ones may be another MPI's
      - $prefix/bin/mpicc.mpich -O2 $here/mpi.c -ldl
      - $prefix/bin/mpicc -O2 $here/mpi.c -ldl
    start: $prefix/bin/mpiexec.hydra -launcher fork -hosts localhost -n 2 $program
    slurm:
      - $srun --mpi=$plugin $program
      - {needs: slurm, run: $prefix/bin/mpiexec.hydra -launcher slurm -ppn $per_node -n 2 $program}
    one_host: {FI_TCP_IFACE: lo, FI_SOCKETS_IFACE: lo, UCX_NET_DEVICES: lo}
  tests:
    shm:
      needs: shm
      through: &peer {find: 'the peer is reached by (.*)', expect: shm}
      never: the data went through TCP
    network:  # of its own choice
      network: true
      environment: &remote
        MPIR_CVAR_NOLOCAL: 1
        MPIR_CVAR_CH4_OFI_CAPABILITY_SETS_DEBUG: 1
        MPIR_CVAR_DEBUG_SUMMARY: 1
        UCX_LOG_LEVEL: info
      through:
        - &netmod {<<: *peer, expect: netmod}
        - &provider {find: '^libfabric provider: ([^ ]+)'}
        - &lanes {find: ['INFO.* tag\(([^)]*)\)', '([a-z0-9_]+)/'], ignore: self}
    ofi-tcp:
      needs: ofi
      assumes: libfabric.tcp
      network: true
      environment: {<<: *remote, FI_PROVIDER: tcp}
      through: [*netmod, {<<: *provider, expect: 'tcp(;ofi_rxm)?'}]
      never: the data did not go through TCP
    ch3-tcp:
      needs: ch3-tcp
      network: true
      environment: *remote
      through: *netmod
      never: the data did not go through TCP
    ucx-tcp:
      needs: ucx
      network: true
      environment: {<<: *remote, UCX_TLS: "self,tcp"}
      through: [*netmod, {<<: *lanes, expect: tcp}]
      never: the data did not go through TCP
    cuda:
      needs: cuda
      environment: {DOCTOR_MEMORY: cuda, MPIR_CVAR_ENABLE_GPU: 1}
      through: *peer
    rocm: {needs: rocm, skip: there is no test of an AMD GPU's memory}
