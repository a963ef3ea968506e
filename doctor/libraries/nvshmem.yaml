library:
  # Files alone, since nvshmem-info does not start without NVIDIA's driver.
  probes:
    library: {files: $lib/libnvshmem*}
    plugins: {files: [$lib/nvshmem_bootstrap_*.so*, $lib/nvshmem_transport_*.so*], when: '@3:'}
    options: {read: [include/non_abi/nvshmem_build_options.h, include/nvshmem_build_options.h]}
  version: {in: library, yes: 'libnvshmem_host\.so\.([0-9]+\.[0-9]+\.[0-9]+)'}

  capabilities:
    cuda:
      asked: +cuda
      built: {in: library, yes: libnvshmem}
      needs: nvidia
    ibrc:
      built: {in: plugins, yes: transport_ibrc}
      needs: [infiniband, roce]
    ibdevx:
      built: {in: plugins, yes: transport_ibdevx}
      needs: [infiniband, roce]
    ibgda:
      asked: +gpu_initiated_support
      built: {in: plugins, yes: transport_ibgda}
      needs: [infiniband, roce]
    ucx:
      asked: +ucx
      built: {in: plugins, yes: transport_ucx}
      needs: nvidia
    ucx-by-default:
      built: {in: options, yes: define NVSHMEM_DEFAULT_UCX}
      needs: nvidia
    libfabric:
      asked: +libfabric
      built: {in: plugins, yes: transport_libfabric}
      needs: nvidia
    gdrcopy:
      asked: +gdrcopy
      built: {in: options, yes: define NVSHMEM_USE_GDRCOPY}
      needs: gdrdrv
    nccl:
      asked: +nccl
      built: {in: options, yes: define NVSHMEM_USE_NCCL}
      needs: nvidia

    # What it can start within.
    mpi:
      asked: +mpi
      built: {in: plugins, yes: bootstrap_mpi}
    openshmem:
      asked: +shmem
      built: {in: plugins, yes: bootstrap_shmem}
      log: '[^v]shmem'
    pmix:
      built: {in: plugins, yes: bootstrap_pmix}
    pmi1:
      built: {in: plugins, yes: bootstrap_pmi\.}
    pmi2:
      built: {in: plugins, yes: bootstrap_pmi2}

  mismatches:
    - without: [ibrc, ucx-by-default]
      says: lacks ibrc, the transport that it tries by default
      hint: set NVSHMEM_REMOTE_TRANSPORT to ucx, libfabric or none
    - with: ucx
      without: ucx.cuda
      says: registers the GPUs' memory with a UCX that knows nothing of CUDA
      hint: use ^ucx+cuda
    - with: ucx
      without: ucx.threads
      says: shares a UCX worker among threads, which its UCX does not allow
      hint: use ^ucx+thread_multiple
    - with: libfabric
      without: libfabric.cuda
      severity: error
      says: hands CUDA buffers to a libfabric without CUDA
      hint: use ^libfabric+cuda
    - when: namespace=builtin +gpu_initiated_support ^cmake
      says: has a recipe that does not pass +gpu_initiated_support on to CMake
