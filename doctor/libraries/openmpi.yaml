# Variants of other repositories' recipes: slurm, thread_multiple, tm, verbs, psm2
library:
  environment:
    unset: [OMPI_MCA_*, OPAL_*, PRTE_MCA_*]
    set:
      OPAL_PREFIX: $prefix
      OMPI_MCA_mca_base_component_show_load_errors: 1
      PRTE_MCA_mca_base_component_show_load_errors: all
  probes:
    # ompi_info lists a component only if it loads on this host, so the files count too.
    info: {run: bin/ompi_info}
    files:
      files:
        - bin/ompi_info
        - $lib/liboshmem.*
        - $lib/openmpi/mca_*.so
        - $lib/openmpi/lib/openmpi*/mca_*.so
    # It heeds only one --param, and --all is slow.
    settings: {run: bin/ompi_info --parsable -l 9 --param mpi all}
    vader: {run: bin/ompi_info --parsable -l 9 --param btl vader, when: '@2:'}
    launcher: {run: [bin/prte_info, bin/orte-info], of: prrte}
  version: {in: info, yes: 'Open MPI: ([0-9.]+)'}

  capabilities:
    shm:
      built: {in: [info, files], yes: 'btl(: |_)(sm|vader)[ .]'}
      usable: {in: info, yes: 'btl: (sm|vader) '}
    tcp:
      built: {in: [info, files], yes: 'btl(: |_)tcp'}
      usable: {in: info, yes: 'btl: tcp'}
    cma:
      asked: fabrics=cma
      built: {in: [info, files, vader], yes: '(smsc(: |_)|copy_mechanism:enum.*:)cma'}
    knem:
      asked: fabrics=knem
      built: {in: [info, files, vader], yes: '(smsc(: |_)|copy_mechanism:enum.*:)knem'}
      needs: knem
    xpmem:
      asked: fabrics=xpmem
      built: {in: [info, files, vader], yes: '(smsc(: |_)|copy_mechanism:enum.*:)xpmem'}
      needs: xpmem
    ucx:
      asked: fabrics=ucx
      built: {in: [info, files], yes: 'pml(: |_)ucx'}
      usable: {in: info, yes: 'pml: ucx'}
      log: ucx|ucp
    ofi:
      asked: fabrics=ofi
      built: {in: [info, files], yes: 'mtl(: |_)ofi'}
      usable: {in: info, yes: 'mtl: ofi'}
      log: ofi|fabric
    verbs:
      asked: [fabrics=verbs, +verbs]
      built: {in: [info, files], yes: 'btl(: |_)openib'}
      needs: [infiniband, roce]
      log: verbs|openib
    psm2:
      asked: [fabrics=psm2, +psm2]
      built: {in: [info, files], yes: 'mtl(: |_)psm2'}
      needs: omni-path
    hcoll:
      asked: fabrics=hcoll
      built: {in: [info, files], yes: 'coll(: |_)hcoll'}
      needs: [infiniband, roce]
    ucc:
      asked: fabrics=ucc
      built: {in: [info, files], yes: 'coll(: |_)ucc'}
      usable: {in: info, yes: 'coll: ucc'}

    cuda:
      asked: +cuda
      built:
        - {in: [info, files], yes: 'accelerator(: |_)cuda', when: '@5:'}
        - in: settings
          yes: built_with_cuda_support:value:true
          no: built_with_cuda_support:value:false
      needs: nvidia
    rocm:
      asked: '@5: +rocm' # earlier releases leave AMD's GPUs to UCX
      built: {in: [info, files], yes: 'accelerator(: |_)rocm'}
      needs: amd
      log: rocm|hip_
    threads:
      asked: +thread_multiple
      built: {in: info, yes: '(MPI_THREAD_MULTIPLE: yes)', no: '(MPI_THREAD_MULTIPLE: no)'}
      usable: if built
      log: thread

    # How srun can start it. Version 5 speaks PMIx and nothing else.
    pmix:
      built: {in: [info, files], yes: 'pmix(: |_)(pmix|ext)|Open MPI: ([5-9]|[0-9]{2})'}
    pmi1:
      built: {in: [info, files], yes: 'pmix(: |_)s1', when: '@2:'}
    pmi2:
      asked: +pmi
      built: {in: [info, files], yes: 'pmix(: |_)s2', when: '@2:'}
      log: pmi2?[^x]
    srun: # before version 5, no protocol helps a build without Slurm
      built:
        - {in: launcher, yes: 'ras(: |_)slurm', when: '@:4'}
        - {in: info, yes: 'Open MPI: [0-9]', when: '@5:'}
      usable: if built
      needs: slurm

    # From which batch systems mpirun learns its nodes.
    slurm:
      asked: [schedulers=slurm, +slurm]
      built: {in: launcher, yes: 'ras(: |_)slurm'}
      usable: if built
      needs: slurm
    lsf:
      asked: schedulers=lsf
      built: {in: launcher, yes: 'ras(: |_)lsf'}
      needs: lsf
    pbs:
      asked: [schedulers=tm, +tm]
      built: {in: launcher, yes: 'ras(: |_)(tm|pbs)'}
      needs: pbs
      log: pbs|tm[._]
    sge:
      asked: schedulers=sge
      built: {in: launcher, yes: 'ras(: |_)gridengine'}
      usable: if built
      needs: sge
      log: sge|gridengine

    fortran:
      asked: +fortran
      built: {in: info, yes: 'Fort mpif.h: yes', no: 'Fort mpif.h: no'}
      usable: if built
    java:
      asked: +java
      built: {in: info, yes: 'Java bindings: yes', no: 'Java bindings: no'}
    romio:
      asked: +romio
      built: {in: [info, files], yes: 'io(: |_)romio'}
      usable: {in: info, yes: 'io: romio'}
    openshmem:
      asked: +openshmem
      built: {in: files, yes: liboshmem\.}
      log: oshmem|spml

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
      says: lacks the CUDA that its UCX has, so some collectives crash on GPU buffers
      hint: add +cuda
    - with: [ofi, libfabric.cuda]
      without: cuda
      says: lacks the CUDA that its libfabric has, so it cannot send GPU buffers
      hint: add +cuda
    - when: '@5:'
      with: [ucx, ucx.rocm]
      without: rocm
      says: lacks the ROCm that its UCX has, so some collectives crash on GPU buffers
      hint: add +rocm
    - when: '@5:'
      with: [ofi, libfabric.rocm]
      without: rocm
      says: lacks the ROCm that its libfabric has, so it cannot send GPU buffers
      hint: add +rocm
    - with: [threads, ucx]
      without: ucx.threads
      says: cannot use its UCX in programs that ask for MPI_THREAD_MULTIPLE
      hint: use ^ucx+thread_multiple
    - when: '@:4.1.5 ^pmix@4.2.3:'
      says: is older than its PMIx allows
      hint: use ^pmix@:4.2.2
