from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, first_group


class Cuda(HostLibrary):
    """NVIDIA's toolkit for programming its GPUs."""

    homepage = "https://developer.nvidia.com/cuda-toolkit"

    variant("dev", default=False, description="The graphical tools are installed")
    variant(
        "allow-unsupported-compilers",
        default=False,
        sticky=True,
        description="Let nvcc work with a host compiler that is newer than it knows",
    )

    library = "libcudart.so"
    variables = ("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT")
    places = ("/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        # As in upstream's recipe: nvcc's, whose third number counts builds.
        if version := first_group(r", V(\d[\d.]*)", place.output("bin/nvcc", "--version")):
            return version
        number = int(place.macros("cuda.h").get("CUDA_VERSION", 0))
        return f"{number // 1000}.{number % 1000 // 10}" if number else None

    def setup_dependent_build_environment(
        self, env: EnvironmentModifications, dependent_spec: Any
    ) -> None:
        env.set("CUDA_HOME", self.prefix)
        if compiler := getattr(dependent_spec.package.module, "spack_cxx", None):
            env.set("CUDAHOSTCXX", compiler)

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        env.set("CUDA_HOME", self.prefix)
