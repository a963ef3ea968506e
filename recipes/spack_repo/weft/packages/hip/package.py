from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.host_library import RocmComponent


class Hip(RocmComponent):
    """AMD's runtime and language for programming GPUs."""

    homepage = "https://github.com/ROCm/HIP"

    variant("rocm", default=True, description="Runs on AMD GPUs")
    variant("cuda", default=False, description="Runs on NVIDIA GPUs")

    library = "libamdhip64.so"

    def setup_dependent_package(self, module: Any, dependent_spec: Any) -> None:
        self.spec.hipcc = self.prefix.bin.hipcc
