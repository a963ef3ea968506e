"""A mixin for packages that can be built for AMD GPUs."""

from collections.abc import Iterable

from spack.package import PackageBase, any_combination_of, conflicts, depends_on, variant

_INSTINCT = ("gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950")
_RADEON = ("gfx803", "gfx1010", "gfx1030", "gfx1100", "gfx1101", "gfx1102", "gfx1200", "gfx1201")


class ROCmPackage(PackageBase):
    #: On Instinct cards, code may also be compiled for page-fault retry being on, or off.
    amdgpu_targets = (
        *(target + mode for target in _INSTINCT for mode in ("", ":xnack+", ":xnack-")),
        *_RADEON,
    )

    variant("rocm", default=False, description="Build for AMD GPUs")
    variant(
        "amdgpu_target",
        values=any_combination_of(*amdgpu_targets),
        sticky=True,
        when="+rocm",
        description="The GPU processors to generate code for",
    )

    depends_on("hip+rocm", when="+rocm")
    depends_on("hsa-rocr-dev", when="+rocm")
    depends_on("llvm-amdgpu", type="build", when="+rocm")

    conflicts("amdgpu_target=none", when="+rocm", msg="HIP has no default GPU: set amdgpu_target")

    @staticmethod
    def hip_flags(amdgpu_target: Iterable[str]) -> str:
        return f"--amdgpu-target={','.join(amdgpu_target)}"
