runs:
  common:
    compile:  # Debian's names come first, since its plain ones may be another MPI's
      - $prefix/bin/mpicc.openmpi -O2 $here/mpi.c -ldl
      - $prefix/bin/mpicc -O2 $here/mpi.c -ldl
    start:
      - $prefix/bin/mpiexec.openmpi --oversubscribe --bind-to none -n 2 $program
      - $prefix/bin/mpiexec --oversubscribe --bind-to none -n 2 $program
    slurm:
      - $srun --mpi=$plugin $program
      - needs: slurm
        run: $prefix/bin/mpiexec.openmpi --oversubscribe --bind-to none -N $per_node -n 2 $program
      - needs: slurm
        run: $prefix/bin/mpiexec --oversubscribe --bind-to none -N $per_node -n 2 $program
    environment:
      OMPI_ALLOW_RUN_AS_ROOT: 1
      OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: 1
      OMPI_MCA_pml_base_verbose: 10
      OMPI_MCA_mtl_base_verbose: 10
      OMPI_MCA_btl_base_verbose: 20
      OMPI_MCA_opal_common_ofi_verbose: 1
      UCX_LOG_LEVEL: info
    noise: 'mca: ?(base|bml):|select:|selected |btl: ?[a-z]+:|UCX +INFO'
    one_host:
      OMPI_MCA_btl_tcp_if_include: lo
      OMPI_MCA_btl_tcp_if_exclude:
      UCX_NET_DEVICES: lo
      FI_TCP_IFACE: lo
  tests:
    default:
      network: true
      through:
        - &pml {find: 'select: component (ob1|ucx|cm) selected'}
        - &btl {find: 'Using ([a-z]+) btl for send', ignore: self}
        - &lanes {find: ['INFO.* tag\(([^)]*)\)', '([a-z0-9_]+)/'], ignore: self}
        - &provider_4 {when: "@:4", find: 'mtl:ofi:prov: ([^ ]+)', ignore: none}
        - &provider {when: "@5:", find: 'mtl:ofi:provider: ([^ ]+)', ignore: none}
        - {find: 'select: component (psm2?|portals4) selected'}
    shm:
      needs: shm
      environment: {OMPI_MCA_pml: ob1, OMPI_MCA_btl: "^tcp,ofi,uct,openib,usnic,smcuda"}
      through: [{<<: *pml, expect: ob1}, {<<: *btl, expect: sm|vader}]
      never: the data went through TCP
    tcp:
      needs: tcp
      network: true
      environment: {OMPI_MCA_pml: ob1, OMPI_MCA_btl: "self,tcp"}
      through: [{<<: *pml, expect: ob1}, {<<: *btl, expect: tcp}]
      never: the data did not go through TCP
    ucx-shm:
      needs: ucx
      assumes: ucx.shm
      environment: &ucx
        OMPI_MCA_pml: ucx
        OMPI_MCA_pml_ucx_tls: any
        OMPI_MCA_pml_ucx_devices: any
        UCX_TLS: self,sm
      through:
        - &by_ucx {<<: *pml, expect: ucx}
        - {<<: *lanes, expect: posix|sysv|cma|knem|xpmem}
      never: the data went through TCP
    ucx-tcp:
      needs: ucx
      assumes: ucx.tcp
      network: true
      environment: {<<: *ucx, UCX_TLS: "self,tcp"}
      through: [*by_ucx, {<<: *lanes, expect: tcp}]
      never: the data did not go through TCP
    ucx-rc:
      needs: [ucx, ucx.rc]
      network: true
      environment: {<<: *ucx, UCX_TLS: "self,rc"}
      one_host: {UCX_NET_DEVICES: all}
      through: [*by_ucx, {<<: *lanes, expect: rc_.*}]
    ofi-tcp:
      needs: ofi
      assumes: [libfabric.tcp, libfabric.rxm]
      network: true
      # Not plain tcp, which on loopback does not claim the remote reach that Open MPI asks for.
      environment: {OMPI_MCA_pml: cm, OMPI_MCA_mtl: ofi, OMPI_MCA_mtl_ofi_provider_include: tcp;ofi_rxm}
      through:
        - {<<: *pml, expect: cm}
        - {<<: *provider_4, expect: tcp;ofi_rxm}
        - {<<: *provider, expect: tcp;ofi_rxm}
      never: the data did not go through TCP
    cuda:
      needs: cuda
      environment: {DOCTOR_MEMORY: cuda, OMPI_MCA_pml: ob1, OMPI_MCA_btl: "self,smcuda"}
      through: [{<<: *pml, expect: ob1}, {<<: *btl, expect: smcuda}]
    ucx-cuda:
      needs: [cuda, ucx]
      assumes: ucx.cuda
      environment: {<<: *ucx, DOCTOR_MEMORY: cuda, UCX_TLS: "self,sm,cuda"}
      through: [*by_ucx, *lanes]
    rocm: {needs: rocm, skip: there is no test of an AMD GPU's memory}
