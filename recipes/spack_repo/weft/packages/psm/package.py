from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, dotted


class Psm(HostLibrary):
    """The library of True Scale adapters. What is found is the version of its interface."""

    homepage = "https://github.com/intel/psm"

    library = "libpsm_infinipath.so"

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return dotted(place.macros("psm.h"), "PSM_VERNO_{}", "MAJOR MINOR")
