from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.host import HostTool


class Ninja(HostTool):
    """A small, fast build tool."""

    homepage = "https://ninja-build.org"

    executables = [r"^ninja$"]
    version_pattern = r"^(\d[\d.]*\d)"

    def setup_dependent_package(self, module: Any, dependent_spec: Any) -> None:
        joins = self.spec.satisfies("@1.13:")
        jobs = determine_number_of_jobs(parallel=dependent_spec.package.parallel)
        module.ninja = MakeExecutable(self.prefix.bin.ninja, jobs=jobs, supports_jobserver=joins)
