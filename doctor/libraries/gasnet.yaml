# Variants of other repositories' recipes: level_zero, pshm, threadmode
library:
  probes:
    config: {read: include/gasnet_config.h}
    conduits: {files: [include/gasnet_config.h, $lib/libgasnet-*]}
  version: {in: config, yes: 'define GASNETI_RELEASE_VERSION ([0-9.]+)'}

  capabilities:
    smp:
      asked: conduits=smp
      built: {in: conduits, yes: libgasnet-smp-}
      usable: if built
    udp:
      asked: conduits=udp
      built: {in: conduits, yes: libgasnet-udp-}
      usable: if built
    mpi:
      asked: conduits=mpi
      built: {in: conduits, yes: libgasnet-mpi-}
      log: mpi[-_ c]
    ibv:
      asked: conduits=ibv
      built: {in: conduits, yes: libgasnet-ibv-}
      needs: [infiniband, roce]
      log: ibv|verbs
    ofi:
      asked: conduits=ofi
      built: {in: conduits, yes: libgasnet-ofi-}
      log: ofi|fabric
    ucx:
      asked: conduits=ucx
      built: {in: conduits, yes: libgasnet-ucx-}
    pshm:
      asked: pshm=on
      built: {in: config, yes: 'define GASNETI?_PSHM_ENABLED 1'}
      usable: if built
    cuda:
      asked: +cuda
      built: {in: config, yes: define GASNETI_MK_CLASS_CUDA_UVA_ENABLED}
      needs: nvidia
    rocm:
      asked: +rocm
      built: {in: config, yes: define GASNETI_MK_CLASS_HIP_ENABLED}
      needs: amd
      log: hip
    level-zero:
      asked: +level_zero
      built: {in: config, yes: define GASNETI_MK_CLASS_ZE_ENABLED}
      log: ze_api|level.zero
    threads:
      asked: threadmode=par
      built: {in: conduits, yes: -par\.}
      usable: if built
      log: pthread

  mismatches:
    - with: cuda
      without: [ibv, ofi, ucx]
      says: has CUDA, but no conduit that reaches a GPU's memory
      hint: add ibv, ofi or ucx to its conduits
    - with: rocm
      without: [ibv, ofi, ucx]
      says: has ROCm, but no conduit that reaches a GPU's memory
      hint: add ibv, ofi or ucx to its conduits
    - {with: [cuda, ofi], without: libfabric.cuda, severity: error,
       says: has CUDA over a libfabric without it, hint: use ^libfabric+cuda}
    - {with: [rocm, ofi], without: libfabric.rocm, severity: error,
       says: has ROCm over a libfabric without it, hint: use ^libfabric+rocm}
    - {with: [cuda, ucx], without: ucx.cuda, severity: error,
       says: has CUDA over a UCX without it, hint: use ^ucx+cuda}
    - {with: [rocm, ucx], without: ucx.rocm, severity: error,
       says: has ROCm over a UCX without it, hint: use ^ucx+rocm}
    # ^gmake keeps these from externals, which have no dependencies to declare.
    - when: conduits=ucx ^gmake
      unless: ^ucx
      says: does not depend on ucx, so its ucx conduit takes whichever the build host has
    - when: conduits=ibv ^gmake
      unless: ^rdma-core
      says: does not depend on rdma-core, so its ibv conduit takes whichever the build host has
