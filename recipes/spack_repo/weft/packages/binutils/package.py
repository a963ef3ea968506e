from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, Survey, first_group


class Binutils(HostLibrary):
    """GNU's tools for object files, with libbfd, which reads their line numbers."""

    homepage = "https://www.gnu.org/software/binutils/"

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        if not place.files("include/bfd.h"):
            return None
        return first_group(
            r"^GNU objdump .*?(\d+\.\d[\d.]*)", place.output("bin/objdump", "--version")
        )

    @property
    def libs(self) -> LibraryList:
        return LibraryList(Place(Survey(), self.prefix).libraries("libbfd.so", "libbfd.a")[:1])
