from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place


class Xpmem(HostLibrary):
    """A kernel module that maps one process's memory into another."""

    homepage = "https://github.com/hpc/xpmem"

    variant("kernel-module", default=True, description="The module came with the library")

    library = "libxpmem.so"
    variables = ("XPMEM_HOME", "XPMEM_ROOT")
    places = ("/opt/xpmem", "/opt/cray/xpmem/default")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return place.pkg_config_version("cray-xpmem", "xpmem")
