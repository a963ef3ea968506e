runs:
  common:
    when: "@2019:"
    environment:
      GASNET_SUPERNODE_MAXSIZE: 1  # or shared memory would bypass the conduit
  tests:
    smp:
      needs: smp
      pkg_config: gasnet-smp-seq
      compile: $cc $here/gasnet.c $flags -ldl
      slurm: $srun --mpi=none --ntasks=1 --ntasks-per-node=1 $program
      environment: {GASNET_PSHM_NODES: 2, GASNET_SUPERNODE_MAXSIZE: 0}
      through: &peer {find: 'the peer is reached by (.*)', expect: PSHM}
    udp:
      needs: udp
      network: true
      pkg_config: gasnet-udp-seq
      compile: $cc $here/gasnet.c $flags -lstdc++ -ldl
      start: $prefix/bin/amudprun -spawn L -np 2 $program
      slurm: $prefix/bin/amudprun -spawn C -np 2 $program
      environment: {GASNET_CSPAWN_CMD: $srun --mpi=none %C}
      one_host: {GASNET_MASTERIP: 127.0.0.1, GASNET_WORKERIP: 127.0.0.0}
      through: {<<: *peer, expect: UDP}
    mpi:
      needs: mpi
      network: true
      pkg_config: gasnet-mpi-seq
      compile: ${mpi}/bin/mpicc $here/gasnet.c $flags -ldl
      start: ${mpi}/bin/mpiexec -n 2 $program
      slurm: $srun --mpi=$plugin $program
      environment:
        OMPI_ALLOW_RUN_AS_ROOT: 1
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: 1
        OMPI_MCA_rmaps_base_oversubscribe: 1
        PRTE_MCA_rmaps_default_mapping_policy: ":oversubscribe"
      one_host: {OMPI_MCA_btl_tcp_if_include: lo, FI_TCP_IFACE: lo, UCX_NET_DEVICES: lo}
      through: {<<: *peer, expect: MPI}
    ibv: {needs: ibv, skip: there is no test of this conduit}
    ofi: {needs: ofi, skip: there is no test of this conduit}
    ucx: {needs: ucx, skip: there is no test of this conduit}
