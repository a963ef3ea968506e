# What the checks of linkage know of libraries by name. Each name is a shell's pattern.
linkage:
  # Anything may link to these without declaring them: libc, the loader, the compilers' runtimes.
  runtimes: [
    "ld-linux*", "ld64.so*", "libc.so*", "libm.so*", "libmvec.so*", "libdl.so*", "librt.so*",
    "libpthread.so*", "libutil.so*", "libresolv.so*", "libanl.so*", "libnsl.so.1", "libcrypt.so.1",
    "libgcc_s.so*", "libstdc++.so*", "libgfortran.so*", "libquadmath.so*", "libgomp.so*",
    "libatomic.so*", "libitm.so*", "libssp.so*", "lib[atl]san.so*", "libubsan.so*",
    "libc++.so*", "libc++abi.so*", "libomp.so*",
  ]

  # These come with a device's driver, so they may be absent too, as on a login node.
  drivers: [
    "libcuda.so*", "libnvidia-*", "libnvcuvid.so*", "libnvoptix.so*", "libcudadebugger.so*",
    "libze_intel_gpu.so*",
  ]

  # These keep state for the whole process: a second copy is an error, not a warning.
  single: [
    "libuc[mpst].so*", "libfabric.so*", "libpmix.so*", "libhwloc.so*", "libmpi.so*", "libmpich.so*",
    "libopen-pal.so*", "libibverbs.so*", "lib[nr]ccl.so*", "libnvshmem_host.so*",
  ]

  # Prefixes that the distribution fills and updates.
  system_prefixes: [/, /usr, /usr/local]

  # A package's libraries and plug-ins, below a folder of libraries. In a system prefix an external
  # owns only these, and the libraries that bear its name.
  owns:
    aws-ofi-nccl: ["libnccl-net*.so*"]
    aws-ofi-rccl: ["librccl-net*.so*"]
    binutils: ["libbfd*", "libopcodes*"]
    bzip2: ["libbz2.so*"]
    cuda: [
      "libcudart.so*", "libcublas*.so*", "libcufft*.so*", "libcufile*.so*", "libcupti.so*",
      "libcurand.so*", "libcusolver*.so*", "libcusparse.so*", "libnvrtc*.so*", "libnvJitLink.so*",
      "libnvToolsExt.so*",
    ]
    elfutils: ["libelf.so*", "libdw.so*"]
    gdrcopy: ["libgdrapi.so*"]
    gettext: ["libintl.so*"]
    glibc: ["libc.so.*"]
    hip: ["libamdhip64.so*", "libamd_comgr.so*", "libhsa-runtime64.so*"]
    hsa-rocr-dev: ["libhsa-runtime64.so*"]
    krb5: ["libgssapi_krb5.so*", "libk5crypto.so*", "libcom_err.so*"]
    libfabric: ["libfabric/*-fi.so"]
    libtool: ["libltdl.so*"]
    lustre: ["liblustreapi.so*"]
    mpich: ["libmpi.so.12*", "libmpicxx.so*", "libmpifort.so*", "libmpichcxx.so*", "libmpichfort.so*"]
    ncurses: ["libncursesw.so*", "libtinfo*.so*", "libform*.so*", "libmenu*.so*", "libpanel*.so*"]
    netlib-lapack: ["liblapack*.so*", "libblas.so*"]
    numactl: ["libnuma.so*"]
    nvshmem: ["libnvshmem_host.so*"]
    opa-psm2: ["libpsm2.so*"]
    openmpi: [
      "libmpi.so.[2-9]0*", "libmpi_*.so*", "libopen-*.so*", "liboshmem.so*", "libmca_common_*.so*",
      "openmpi/mca_*.so", "openmpi/lib/openmpi*/mca_*.so",
    ]
    openssl: ["libssl.so*", "libcrypto.so*"]
    pmix: ["pmix/*mca_*.so", "pmix2/lib/pmix/*mca_*.so"]
    rdma-core: [
      "libibverbs.so*", "librdmacm.so*", "libibumad.so*", "libibmad.so*", "libmlx[45].so*",
      "libefa.so*",
    ]
    readline: ["libhistory.so*"]
    rocm-smi-lib: ["librocm_smi64.so*"]
    slurm: ["libpmi.so*", "libpmi2.so*"]
    systemd: ["libudev.so*"]
    ucx: ["libuc[mpst].so*", "libucs_*.so*", "ucx/lib*.so*"]
    util-linux-uuid: ["libuuid.so*"]
    xz: ["liblzma.so*"]
    zlib: ["libz.so*"]
    zlib-ng: ["libz.so*", "libz-ng.so*"]
