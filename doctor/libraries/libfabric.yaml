# Variants of other repositories' recipes: level_zero
library:
  environment:
    unset: [FI_*]
  probes:
    version: {run: bin/fi_info --version}
    providers: {run: bin/fi_info -l}
    endpoints: {run: bin/fi_info, exit: [0, 61]} # ENODATA: none works here
    # A provider may leave itself off the list where its adapter is absent, and no tool tells of
    # GPUs. The calls that the library makes into each driver do. Where fi_info is not installed,
    # the names under which a provider's functions log stand in for the list.
    library:
      strings: [$lib/libfabric.so*, $lib/libfabric/*-fi.so]
      with: [rdma_create_id, efadv_query_device, cxil_, FI_OPX_, psm2_init, PSM3_DEVICES,
             ucp_init_version, xpmem_make, cudaMemcpy, gdr_open, hsa_init, zeInit, _ep_]
      when: '@1.11:'
  version: {in: version, yes: '^libfabric: ([0-9.]+)'}

  capabilities:
    shm:
      asked: fabrics=shm
      built:
        - {in: providers, yes: '^shm:'}
        - {in: library, yes: ^smr_ep_, else: unknown}
      usable: {in: endpoints, yes: 'provider: shm'}
    xpmem:
      asked: fabrics=xpmem
      built: {in: library, yes: ^xpmem_make$}
      needs: xpmem
    tcp:
      asked: fabrics=tcp
      built:
        - {in: providers, yes: '^tcp:'}
        - {in: library, yes: '^(tcpx|xnet)_ep_', else: unknown}
      usable: {in: endpoints, yes: 'provider: tcp'}
    udp:
      asked: fabrics=udp
      built:
        - {in: providers, yes: '^(udp|UDP):'}
        - {in: library, yes: ^udpx_ep_, else: unknown}
      usable: {in: endpoints, yes: 'provider: (udp|UDP)'}
    sockets:
      asked: fabrics=sockets
      built:
        - {in: providers, yes: '^sockets:'}
        - {in: library, yes: ^sock_ep_, else: unknown}
      usable: {in: endpoints, yes: 'provider: sockets'}
    rxm:
      asked: fabrics=rxm
      built:
        - {in: providers, yes: '^ofi[-_]rxm:'}
        - {in: library, yes: ^rxm_ep_, else: unknown}
      usable: {in: endpoints, yes: 'provider: .*rxm'}
    rxd:
      asked: fabrics=rxd
      built:
        - {in: providers, yes: '^ofi[-_]rxd:'}
        - {in: library, yes: ^rxd_ep_, else: unknown}
      usable: {in: endpoints, yes: 'provider: .*rxd'}

    verbs:
      asked: fabrics=verbs
      built: {in: library, yes: ^rdma_create_id}
      usable: {in: endpoints, yes: 'provider: verbs'}
      needs: [infiniband, roce, omni-path]
      log: verbs|rdma_?cm
    efa:
      asked: fabrics=efa
      built: {in: library, yes: ^efadv_query_device}
      usable: {in: endpoints, yes: 'provider: efa'}
      needs: efa
      log: efa[^u]
    cxi:
      asked: fabrics=cxi
      built: {in: library, yes: ^cxil_}
      usable: {in: endpoints, yes: 'provider: cxi'}
      needs: slingshot
    opx:
      asked: fabrics=opx
      built: {in: library, yes: '(FI_OPX_[A-Z_]+)'}
      usable: {in: endpoints, yes: 'provider: opx'}
      needs: omni-path
    psm2:
      asked: fabrics=psm2
      built: {in: library, yes: ^psm2_init$}
      usable: {in: endpoints, yes: 'provider: psm2'}
      needs: omni-path
    psm3:
      asked: fabrics=psm3
      built: {in: library, yes: (PSM3_DEVICES)}
      usable: {in: endpoints, yes: 'provider: psm3'}
    ucx:
      asked: fabrics=ucx
      built: {in: library, yes: ^ucp_init_version}
      usable: {in: endpoints, yes: 'provider: ucx'}
      log: ucx|ucp

    cuda:
      asked: +cuda
      built: {in: library, yes: cudaMemcpy$}
      needs: nvidia
      log: cuda|nvml
    gdrcopy:
      asked: +gdrcopy
      built: {in: library, yes: gdr_open$}
      needs: gdrdrv
      log: gdr
    rocm:
      asked: +rocm
      built: {in: library, yes: hsa_init$}
      needs: amd
      log: rocr|hsa
    level-zero:
      asked: +level_zero
      built: {in: library, yes: zeInit$}
      log: ze_api|ze_loader|zeInit

  mismatches:
    - with: verbs
      without: rxm
      says: has verbs without rxm, through which MPI reaches it
      hint: add rxm to its fabrics
