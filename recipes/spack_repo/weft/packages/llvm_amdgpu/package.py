from spack.package import *
from spack_repo.weft.build_systems.host_library import RocmComponent
from spack_repo.weft.build_systems.survey import Place


class LlvmAmdgpu(RocmComponent):
    """ROCm's build of Clang, which hipcc calls."""

    homepage = "https://github.com/ROCm/llvm-project"

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        # A distribution's hipcc calls the distribution's own Clang.
        return super().version_in(place) if place.files("bin/amdclang", "bin/hipcc") else None
