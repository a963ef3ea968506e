from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.cuda import CudaPackage
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, dotted

# For each variant, the macro that its build defines, and what that means.
OPTIONS = {
    "gdrcopy": ("USE_GDRCOPY", "Copies to GPUs with the CPU"),
    "gpu_initiated_support": ("IBGDA_SUPPORT", "Kernels drive InfiniBand adapters themselves"),
    "libfabric": ("LIBFABRIC_SUPPORT", "Sends through libfabric"),
    "mpi": ("MPI_SUPPORT", "Starts within an MPI program"),
    "nccl": ("USE_NCCL", "Leaves collective operations to NCCL"),
    "shmem": ("SHMEM_SUPPORT", "Starts within an OpenSHMEM program"),
    "ucx": ("UCX_SUPPORT", "Sends through UCX"),
}


def headers(name: str) -> tuple[str, str]:
    """Where NVSHMEM 3 keeps a header, and where NVSHMEM 2 did."""
    return f"non_abi/nvshmem_{name}.h", f"nvshmem_{name}.h"


class Nvshmem(HostLibrary, CudaPackage):
    """OpenSHMEM for NVIDIA GPUs: their kernels read and write one another's memory."""

    homepage = "https://developer.nvidia.com/nvshmem"

    variant("cuda", default=True, description="Runs on NVIDIA GPUs")
    for _name, (_, _description) in OPTIONS.items():
        variant(_name, default=False, description=_description)

    library = "libnvshmem_host.so"
    variables = ("NVSHMEM_HOME", "NVSHMEM_ROOT", "NVSHMEM_PREFIX")
    places = ("/usr/local/nvshmem", "/opt/nvshmem")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return dotted(place.macros(*headers("version")), "NVSHMEM_VENDOR_{}_VERSION")

    @classmethod
    def variants_in(cls, place: Place) -> dict[str, Any]:
        macros = place.macros(*headers("build_options"))
        return {name: f"NVSHMEM_{macro}" in macros for name, (macro, _) in OPTIONS.items()}
