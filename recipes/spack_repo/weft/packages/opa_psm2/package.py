from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, dotted


class OpaPsm2(HostLibrary):
    """The library of Omni-Path adapters. What is found is the version of its interface."""

    homepage = "https://github.com/cornelisnetworks/opa-psm2"

    library = "libpsm2.so"

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return dotted(place.macros("psm2.h"), "PSM2_VERNO_{}", "MAJOR MINOR")
