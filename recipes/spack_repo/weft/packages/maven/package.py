from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, first_group


class Maven(HostLibrary):
    """Builds Java projects. It is slow to start, so it is looked for only when needed."""

    homepage = "https://maven.apache.org"

    variables = ("MAVEN_HOME",)

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return first_group(r"Apache Maven (\d[\d.]*)", place.output("bin/mvn", "-B", "--version"))
