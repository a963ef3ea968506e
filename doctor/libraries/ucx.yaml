library:
  environment:
    unset: [UCX_*]
  probes:
    version: {run: bin/ucx_info -v}
    config: {run: bin/ucx_info -b}
    devices: {run: bin/ucx_info -d}
    modules: {files: [$lib/libuct.so*, $lib/ucx/*.so*]}
  version: {in: version, yes: '[Vv]ersion:? ([0-9.]+)'}
  capabilities:
    tcp:
      usable: {in: devices, yes: 'Transport: tcp'}
    threads:
      asked: +thread_multiple
      built: {in: config, yes: 'define ENABLE_MT 1'}
      usable: if built
    verbs:
      asked: +verbs
      built: {in: [config, modules], yes: ['define HAVE_IB 1', 'libuct_ib\.so']}
      needs: [infiniband, roce]
      log: verbs|ibv_
    rc:
      asked: +verbs +rc
      built: {in: [config, modules], yes: ['define HAVE_TL_RC 1', 'libuct_ib\.so']}
      usable: {in: devices, yes: 'Transport: rc_'}
      needs: [infiniband, roce]
  mismatches:
    - with: verbs
      without: [rc]
      says: has verbs but no InfiniBand transport
      hint: add +rc +ud
