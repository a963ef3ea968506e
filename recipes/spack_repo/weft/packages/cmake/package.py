from spack_repo.weft.build_systems.host import HostTool


class Cmake(HostTool):
    """Generates Makefiles and Ninja files."""

    homepage = "https://cmake.org"

    executables = [r"^cmake$"]
    version_pattern = r"cmake version (\d[\d.]*)"
    programs = ("cmake", "ctest")
