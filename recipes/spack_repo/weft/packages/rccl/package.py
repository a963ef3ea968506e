import re

from spack.package import *
from spack_repo.weft.build_systems.host_library import RocmComponent
from spack_repo.weft.build_systems.rocm import ROCmPackage
from spack_repo.weft.build_systems.survey import Place


class Rccl(RocmComponent):
    """Collective operations among AMD GPUs."""

    homepage = "https://github.com/ROCm/rccl"

    variant(
        "amdgpu_target",
        values=auto_or_any_combination_of(*ROCmPackage.amdgpu_targets),
        description="The GPU processors that it has code for",
    )

    library = "librccl.so"
    variables = ("RCCL_HOME", "RCCL_ROOT", *RocmComponent.variables)

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        # Built apart from the rest of ROCm, it names the release only in librccl.so.1.0.60204.
        for path in place.libraries("librccl.so.*"):
            if match := re.search(r"\.(\d+)(\d\d)(\d\d)$", path):
                return ".".join(str(int(part)) for part in match.groups())
        return super().version_in(place)
