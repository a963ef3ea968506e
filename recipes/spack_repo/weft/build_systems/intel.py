"""Intel's products of before oneAPI. Their recipes load, but weft cannot install them."""

from spack.package import PackageBase, build_system, register_builder

from ._commands import AbsentBuilder

__all__ = ["IntelPackage"]


class IntelPackage(PackageBase):
    build_system_class = "IntelPackage"
    default_buildsystem = "intel"

    build_system("intel")

    #: The instruction sets for which Intel's compilers can add a code path.
    auto_dispatch_options = (
        *("SSE2", "SSE3", "SSSE3", "SSE4.1", "SSE4.2", "AVX", "CORE-AVX-I", "CORE-AVX2"),
        *("MIC-AVX512", "CORE-AVX512", "COMMON-AVX512"),
    )


@register_builder("intel")
class IntelBuilder(AbsentBuilder):
    advice = "use the intel-oneapi package that replaced it"
