from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, first_group


class Knem(HostLibrary):
    """A kernel module that copies between processes in one step."""

    homepage = "https://knem.gitlabpages.inria.fr"

    variant("hwloc", default=True, description="Its tools bind themselves to cores")

    variables = ("KNEM_HOME", "KNEM_ROOT")
    places = ("/opt/knem", "/opt/knem-*")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        if not place.files("include/knem_io.h"):
            return None
        # The header has no version. NVIDIA's drivers install to /opt/knem-1.1.4.90mlnx3.
        return place.pkg_config_version("knem") or first_group(
            r"/knem-(\d[\d.]*)[^/]*$", place.prefix
        )
