"""A mixin for packages that can be built for NVIDIA GPUs."""

import re
from collections.abc import Iterable

from spack.package import PackageBase, any_combination_of, conflicts, depends_on, variant

# The toolkits that generate code for each compute capability.
_TOOLKITS = {
    "5.0:10.2": "30 32",
    "6.5:11.8": "35 37",
    "6.5:12.9": "50 52 53",
    "8.0:12.9": "60 61 62",
    "9.0:12.9": "70 72",
    "10.0:": "75",
    "11.0:": "80",
    "11.1:": "86",
    "11.4:": "87",
    "11.8:": "89 90",
    "12.0:": "90a",
    "12.8:": "100 100a 120 120a",
    "12.9:": "100f 103 103a 103f 120f 121 121a 121f",
    "13.0:": "110 110a 110f",
}

# For each release of a host compiler, the last toolkit whose nvcc refuses it.
_TOO_NEW = {
    "gcc": {10: "11.0", 11: "11.4.0", 12: "11.8", 13: "12.3", 14: "12.6", 15: "12.9"},
    "llvm": {14: "11.7", 15: "12.0", 16: "12.1", 17: "12.3", 18: "12.5", 19: "12.6", 20: "12.9"},
}


class CudaPackage(PackageBase):
    cuda_arch_values = tuple(arch for group in _TOOLKITS.values() for arch in group.split())

    variant("cuda", default=False, description="Build for NVIDIA GPUs")
    variant(
        "cuda_arch",
        values=any_combination_of(*cuda_arch_values),
        sticky=True,
        when="+cuda",
        description="The compute capabilities to generate code for",
    )

    depends_on("cuda", when="+cuda")
    for _toolkits, _group in _TOOLKITS.items():
        for _arch in _group.split():
            depends_on(f"cuda@{_toolkits}", when=f"cuda_arch={_arch}")

    for _compiler, _limits in _TOO_NEW.items():
        for _release, _toolkit in _limits.items():
            conflicts(
                f"%{_compiler}@{_release}:",
                when=f"+cuda %cuda@:{_toolkit}~allow-unsupported-compilers",
                msg=f"nvcc up to CUDA {_toolkit} refuses {_compiler} {_release} and later",
            )

    @staticmethod
    def cuda_flags(arch_list: Iterable[str]) -> list[str]:
        """For each capability, nvcc's options for its machine code and for its PTX."""
        return [
            " ".join(
                f"--generate-code arch=compute_{arch},code={code}_{arch}"
                for code in ("sm", "compute")
            )
            for arch in arch_list
        ]

    @staticmethod
    def compute_capabilities(arch_list: Iterable[str]) -> list[str]:
        """`90a` as `9.0a`."""
        return [re.sub(r"(\d[a-z]?)$", r".\1", arch) for arch in arch_list]
