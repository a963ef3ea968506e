# Variants of other repositories' recipes: cuda, level_zero, pmi, rocm
library:
  environment:
    unset: [MPICH_*, MPIR_CVAR_*, HYDRA_*]
  probes:
    version: {run: bin/mpichversion}
    hydra: {run: bin/mpiexec.hydra -info}
    files: {files: [$lib/libmpich.*, $lib/libmpifort.*, $lib/libmpichfort.*, $lib/libmpichf90.*]}
    # mpichversion repeats what configure was told. What the library calls shows what it found.
    # Its table of error messages names every feature, built or not: hence the anchors below.
    library:
      strings: $lib/libmpich.so*
      with: ['ch3:', 'ch4:', fi_getinfo, ucp_init_version, MPID_nem_tcp_init, xpmem_make,
             GetDeviceCount, zeInit, libpmi, PMI_FD, fullinit, --with-pmi, ADIO_OPEN]
  version: {in: version, yes: 'MPICH Version: ([0-9.]+)'}

  capabilities:
    shm:
      built: {in: library, yes: '^ch(4:|3:nemesis)', no: '^ch3:sock'}
      usable: if built
    xpmem:
      asked: +xpmem
      built: {in: library, yes: ^xpmem_make$}
      needs: xpmem
    ofi:
      asked: netmod=ofi
      built:
        - {in: library, yes: '^ch4:.*ofi|^fi_getinfo$', else: unknown}
        - {in: library, no: '^ch(4:|3:nemesis)'} # ch3:sock ignores netmod
      usable: {in: version, yes: 'Device:.*ofi', else: unknown}
      log: ofi|fabric
    ucx:
      asked: netmod=ucx
      built: {in: library, yes: '^ch4:.*ucx|^ucp_init_version$'}
      usable: {in: version, yes: 'Device:.*ucx', else: unknown}
      log: ucx|ucp
    ch3-tcp:
      asked: netmod=tcp
      built: {in: library, yes: 'MPID_nem_tcp_init|^ch3:sock', no: '^ch4:'}
      usable: if built

    cuda:
      asked: +cuda
      built: {in: library, yes: ^cudaGetDeviceCount}
      needs: nvidia
    rocm:
      asked: +rocm
      built: {in: library, yes: ^hipGetDeviceCount}
      needs: amd
      log: hip
    level-zero:
      asked: +level_zero
      built: {in: library, yes: ^zeInit}
      log: ze_api|ze_loader|zeInit
    threads:
      built:
        in: version
        no: (--disable-threads|--enable-threads=(no|single|funneled|serialized))
        yes: (MPICH configure)
      usable: if built

    # How srun can start it. The PMIx client that MPICH has of its own talks only to Hydra.
    pmix:
      asked: pmi=pmix
      built: {in: library, yes: ^libpmix\.so}
    pmi1:
      asked: pmi=pmi
      built: {in: library, yes: ^PMI_FD$|^libpmi\.so, no: '(--with-pmi=pmi[2x]|^libpmi[2x]\.so)'}
    pmi2:
      asked: pmi=pmi2
      built:
        - {in: library, yes: '(--with-pmi=pmi2|^libpmi2\.so)', when: '@:4.1'}
        # Later releases choose at run time, unless configure was told of one alone.
        - {in: library, yes: ^fullinit$|^libpmi2\.so, no: '(--with-pmi=pmi[1x]|^libpmix\.so)'}
    slurm:
      asked: +slurm
      built: {in: hydra, yes: 'Launchers available:.* slurm'}
      usable: if built
      needs: slurm

    fortran:
      asked: +fortran
      built: {in: files, yes: 'libmpi(ch)?(fort|f90)\.'}
      usable: if built
    romio:
      asked: +romio
      built: {in: library, yes: ADIO_OPEN}
      usable: if built

  mismatches:
    - with: [cuda, ucx]
      without: ucx.cuda
      severity: error
      says: hands CUDA buffers to a UCX without CUDA, where they crash
      hint: use ^ucx+cuda
    - with: [cuda, ofi]
      without: libfabric.cuda
      severity: error
      says: has CUDA over a libfabric without it
      hint: use ^libfabric+cuda
    - with: [rocm, ucx]
      without: ucx.rocm
      severity: error
      says: hands ROCm buffers to a UCX without ROCm, where they crash
      hint: use ^ucx+rocm
    - with: [rocm, ofi]
      without: libfabric.rocm
      severity: error
      says: has ROCm over a libfabric without it
      hint: use ^libfabric+rocm
    - with: [ucx, ucx.cuda]
      without: cuda
      says: lacks the CUDA that its UCX has, so it cannot pack or reduce GPU buffers
    - with: [ofi, libfabric.cuda]
      without: cuda
      says: lacks the CUDA that its libfabric has, so it cannot send GPU buffers
    - with: [ucx, ucx.rocm]
      without: rocm
      says: lacks the ROCm that its UCX has, so it cannot pack or reduce GPU buffers
    - with: [ofi, libfabric.rocm]
      without: rocm
      says: lacks the ROCm that its libfabric has, so it cannot send GPU buffers
