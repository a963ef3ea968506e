from spack_repo.weft.build_systems.host_library import RocmComponent


class HsaRocrDev(RocmComponent):
    """The runtime beneath HIP, which manages AMD GPUs' queues and memory."""

    homepage = "https://github.com/ROCm/ROCR-Runtime"

    library = "libhsa-runtime64.so"
