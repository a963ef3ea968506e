from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.host import HostTool


class Gmake(HostTool):
    """GNU make."""

    homepage = "https://www.gnu.org/software/make/"

    executables = [r"^make$"]
    version_pattern = r"GNU Make (\S+)"

    def setup_dependent_package(self, module: Any, dependent_spec: Any) -> None:
        jobs = determine_number_of_jobs(parallel=dependent_spec.package.parallel)
        module.make = module.gmake = MakeExecutable(self.prefix.bin.make, jobs=jobs)
