library:
  # Every NCCL has the transports below and loads libibverbs at run time. The library is not read
  # for its GPU architectures: it can pass 700 MB.
  probes:
    library: {files: $lib/libnccl.so*}
  version: {in: library, yes: 'libnccl\.so\.([0-9]+\.[0-9]+\.[0-9]+)'}

  capabilities:
    cuda:
      asked: +cuda
      built: &always {in: library, yes: libnccl}
      needs: nvidia
    sockets:
      built: *always
      needs: nvidia
    verbs:
      asked: fabrics=verbs
      built: *always
      needs: [infiniband, roce]
