library:
  # Every RCCL has the transports below and loads libibverbs at run time. The version that it tells
  # is that of the NCCL it derives from, not the ROCm release by which recipes know it.
  probes:
    library: {files: $lib/librccl.so*}

  capabilities:
    rocm:
      built: &always {in: library, yes: librccl}
      needs: amd
    sockets:
      built: *always
      needs: amd
    verbs:
      built: *always
      needs: [infiniband, roce]
