from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, first_group


class Openpbs(HostLibrary):
    """The batch systems of the PBS family: OpenPBS, PBS Professional and Torque."""

    homepage = "https://www.openpbs.org"

    provides("pbs")

    variables = ("PBS_EXEC",)
    places = ("/opt/pbs", "/opt/torque")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        if not place.files("include/tm.h"):
            return None
        return first_group(r"[vV]ersion\W+(\d[\d.]*)", place.output("bin/qstat", "--version"))
