library:
  probes:
    plugin:
      strings: [$lib/libnccl-net*.so*, $lib/librccl-net*.so*]
      with: ['aws-ofi-nccl ', ncclNetPlugin_v, fi_getinfo, PointerGetAttribute, RuntimeGetVersion]
  version: {in: plugin, yes: 'aws-ofi-nccl ([0-9]+\.[0-9.]+)'}

  capabilities:
    ofi:
      built: {in: plugin, yes: [^ncclNetPlugin_v, ^fi_getinfo]}
      needs: [nvidia, amd]
    cuda:
      asked: +cuda
      built: {in: plugin, yes: '(cu(da)?(PointerGetAttribute|RuntimeGetVersion))'}
      needs: nvidia
    rocm:
      asked: +rocm
      built: {in: plugin, yes: '(hip(PointerGetAttribute|RuntimeGetVersion))'}
      needs: amd
      log: rocm|hip

  mismatches:
    - with: cuda
      without: libfabric.cuda
      says: stands on a libfabric without CUDA, so adapters cannot reach the GPUs' memory
      hint: use ^libfabric+cuda
    - with: rocm
      without: libfabric.rocm
      says: stands on a libfabric without ROCm, so adapters cannot reach the GPUs' memory
      hint: use ^libfabric+rocm
