from spack.package import *
from spack_repo.weft.build_systems.cuda import CudaPackage
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, dotted


class Nccl(HostLibrary, CudaPackage):
    """Collective operations among NVIDIA GPUs."""

    homepage = "https://github.com/NVIDIA/nccl"

    variant("cuda", default=True, description="Runs on NVIDIA GPUs")
    variant(
        "fabrics",
        values=auto_or_any_combination_of("verbs"),
        description="The networks that it drives without a plug-in",
    )

    library = "libnccl.so"
    variables = ("NCCL_HOME", "NCCL_ROOT", "CUDA_HOME")
    places = ("/usr/local/nccl*", "/usr/local/cuda")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return dotted(place.macros("nccl.h"), "NCCL_{}")
