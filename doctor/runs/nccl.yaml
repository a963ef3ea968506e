runs:
  tests:
    gpus:
      skip: it needs two GPUs, and weft has no test for it
