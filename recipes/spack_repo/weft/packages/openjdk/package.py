from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, text_in


class Openjdk(HostLibrary):
    """The Java Development Kit."""

    homepage = "https://openjdk.org"

    provides("java")

    variables = ("JAVA_HOME",)
    places = ("/usr/lib/jvm/*",)

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        if not place.files("include/jni.h"):  # it would only run Java, not compile it
            return None
        return text_in(place.files("release"), r'(?m)^JAVA_VERSION="(\d[\d.]*)')

    def setup_dependent_build_environment(
        self, env: EnvironmentModifications, dependent_spec: Any
    ) -> None:
        env.set("JAVA_HOME", self.prefix)
