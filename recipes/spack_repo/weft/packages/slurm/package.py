from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, Survey, first_group


class Slurm(HostLibrary):
    """The batch system of most clusters."""

    homepage = "https://slurm.schedmd.com"

    variant("pmix", default=False, description="srun has a plug-in for PMIx")

    variables = ("SLURM_ROOT",)
    places = ("/opt/slurm", "/opt/slurm/current")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        # The header first, since srun prints nothing until it has the cluster's settings.
        headers = place.macros("slurm/slurm_version.h", "slurm/slurm.h")
        if number := headers.get("SLURM_VERSION_NUMBER"):
            return "{}.{:02}.{}".format(*int(number, 16).to_bytes(3, "big"))
        return first_group(r"(?m)^slurm\S* (\d[\d.]*)", place.output("bin/srun", "--version"))

    @classmethod
    def variants_in(cls, place: Place) -> dict[str, Any]:
        return {"pmix": bool(place.libraries("slurm*/mpi_pmix*.so"))}

    @property
    def libs(self) -> LibraryList:
        return LibraryList(Place(Survey(), self.prefix).libraries("libslurm.so")[:1])
