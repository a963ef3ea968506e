import os
from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, Survey, first_group


class Lsf(HostLibrary):
    """IBM's batch system."""

    homepage = "https://www.ibm.com/products/hpc-workload-management"

    @classmethod
    def prefixes(cls, survey: Survey, hints: list[str]) -> Any:
        # The variable names TOP/VERSION/PLATFORM/lib, and the headers are in TOP/VERSION.
        yield [os.path.dirname(os.path.dirname(lib)) for lib in survey.folders_in("LSF_LIBDIR")]

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        if not place.files("include/lsf/lsbatch.h"):
            return None
        return first_group(r"/(\d[\d.]*)$", place.prefix)

    @property
    def libs(self) -> LibraryList:
        return find_libraries(["libbat", "liblsf"], root=self.prefix, recursive=True)
