# For each piece of hardware, what a package needs in order to use it. A list holds alternatives,
# best first. docs/clusters.md has the rules.
fit:
  infiniband: &verbs
    ucx: +verbs +rc +ud
    libfabric: fabrics=verbs,rxm
    openmpi: [fabrics=ucx, fabrics=ofi]
    mpich: [netmod=ucx, netmod=ofi]
    gasnet: [conduits=ibv, conduits=ucx, conduits=ofi]
  roce:
    <<: *verbs
    ucx: +verbs +rc +ud +rdmacm
  mlx5_core:
    ucx: +mlx5_dv +dc +dm
  efa: &ofi
    libfabric: fabrics=efa,shm
    openmpi: fabrics=ofi
    mpich: netmod=ofi
    gasnet: conduits=ofi
    nvshmem: +libfabric
  slingshot:
    <<: *ofi
    libfabric: fabrics=cxi
  omni-path:
    libfabric: [fabrics=opx, fabrics=psm2, "fabrics=verbs,rxm"]
    openmpi: [fabrics=ofi, fabrics=psm2]
    mpich: netmod=ofi
    gasnet: conduits=ofi

  nvidia: {ucx: +cuda, libfabric: +cuda, openmpi: +cuda, mpich: +cuda, gasnet: +cuda}
  amd: {ucx: +rocm, libfabric: +rocm, openmpi: +rocm, mpich: +rocm, gasnet: +rocm}

  gdrdrv: {ucx: +cuda +gdrcopy, libfabric: +cuda +gdrcopy}
  knem: {ucx: +knem}
  xpmem: {ucx: +xpmem}

  slurm: {openmpi: schedulers=slurm}
  lsf: {openmpi: schedulers=lsf}
  pbs: {openmpi: schedulers=tm}
  sge: {openmpi: schedulers=sge}
