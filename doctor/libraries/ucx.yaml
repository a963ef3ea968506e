library:
  environment:
    unset: [UCX_*]
  probes:
    version: {run: bin/ucx_info -v}
    config: {run: bin/ucx_info -b}
    devices: {run: bin/ucx_info -d}
    # Files, since distributions package the modules apart. Older releases had some in libuct.
    modules: {files: [$lib/libuct.*, $lib/ucx/libuct_*], when: '@1.9:'}
  version: {in: version, yes: '[Vv]ersion[:= ]+([0-9.]+)'}

  capabilities:
    shm:
      built: {in: modules, yes: libuct\.}
      usable: {in: devices, yes: 'Transport: (posix|sysv|mm)'}
    tcp:
      built: {in: modules, yes: libuct\.}
      usable: {in: devices, yes: 'Transport: tcp'}
    cma:
      asked: +cma
      built: {in: modules, yes: libuct_cma\.}
      usable: {in: devices, yes: 'Transport: cma'}
      log: cma|process_vm_
    knem:
      asked: +knem
      built: {in: modules, yes: libuct_knem\.}
      usable: {in: devices, yes: 'Transport: knem'}
      needs: knem
    xpmem:
      asked: +xpmem
      built: {in: modules, yes: libuct_xpmem\.}
      usable: {in: devices, yes: 'Transport: xpmem'}
      needs: xpmem

    verbs: &verbs
      asked: +verbs
      built: {in: modules, yes: libuct_ib\.}
      usable: {in: devices, yes: 'Component: ib'}
      needs: [infiniband, roce, efa]
      log: verbs|ibv_
    rc:
      <<: *verbs
      asked: +rc
      built: {in: [config, modules], yes: [HAVE_TL_RC 1, libuct_ib\.]}
      usable: {in: devices, yes: 'Transport: rc_'}
    ud:
      <<: *verbs
      asked: +ud
      built: {in: [config, modules], yes: [HAVE_TL_UD 1, libuct_ib\.]}
      usable: {in: devices, yes: 'Transport: ud_'}
    mlx5: &mlx5
      asked: +mlx5_dv
      built:
        - {in: modules, yes: libuct_ib_mlx5\., else: unknown} # a module of its own from 1.18 on
        - {in: [config, modules], yes: [HAVE_MLX5_(DV|HW) 1, libuct_ib\.]}
      usable: {in: devices, yes: 'Transport: .*_mlx5'}
      needs: [infiniband, roce]
      log: verbs|mlx5
    dc:
      <<: *mlx5
      asked: +dc
      built: {in: [config, modules], yes: [HAVE_TL_DC 1, libuct_ib\.]}
      usable: {in: devices, yes: 'Transport: dc_'}
    device-memory:
      asked: +dm
      built: {in: config, yes: 'HAVE_IBV_(EXP_)?DM 1'}
      needs: [infiniband, roce]
      log: verbs|alloc_dm
    tag-matching:
      asked: +ib_hw_tm
      built: {in: config, yes: 'IBV_(EXP_)?HW_TM 1'}
      needs: [infiniband, roce]
      log: verbs|mlx5|tmh
    rdmacm:
      <<: *verbs
      asked: +rdmacm
      built: {in: modules, yes: libuct_rdmacm\.}
      usable: {in: devices, yes: 'Connection manager: rdmacm'}
      log: rdma_?cm|rdma_establish

    cuda:
      asked: +cuda
      built: {in: modules, yes: libuct_cuda\.}
      usable: {in: devices, yes: 'Transport: cuda_copy'}
      needs: nvidia
      log: cuda|nvml
    gdrcopy:
      asked: +gdrcopy
      built: {in: modules, yes: libuct_cuda_gdrcopy\.}
      usable: {in: devices, yes: 'Transport: gdr_copy'}
      needs: gdrdrv
      log: gdr
    rocm:
      asked: +rocm
      built: {in: modules, yes: libuct_rocm\.}
      usable: {in: devices, yes: 'Transport: rocm_copy'}
      needs: amd
      log: rocm|hsa|hip_
    threads:
      asked: +thread_multiple
      built: {in: config, yes: ENABLE_MT 1}
      usable: if built
      log: thread

  mismatches:
    - with: verbs
      without: [rc, ud, dc]
      says: has verbs but no InfiniBand transport
      hint: add +rc +ud
    - when: ~verbs
      unless: ~rc ~ud ~dc ~mlx5_dv ~dm ~ib_hw_tm ~rdmacm
      without: verbs
      says: is asked for parts of the verbs module, which configure drops with ~verbs
      hint: add +verbs
