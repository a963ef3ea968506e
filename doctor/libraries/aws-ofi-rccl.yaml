library:
  probes:
    plugin:
      strings: $lib/librccl-net.so*
      with: ['aws-ofi-rccl ', ncclNetPlugin_v, fi_getinfo, hipPointerGetAttribute]
  version: {in: plugin, yes: 'aws-ofi-rccl ([0-9]+\.[0-9.]+)'}

  capabilities:
    ofi:
      built: {in: plugin, yes: [^ncclNetPlugin_v, ^fi_getinfo]}
      needs: amd
    rocm:
      built: {in: plugin, yes: ^hipPointerGetAttribute}
      needs: amd

  mismatches:
    - without: libfabric.rocm
      says: stands on a libfabric without ROCm, so adapters cannot reach the GPUs' memory
      hint: use ^libfabric+rocm
