repo:
  namespace: base
  api: v2.2
