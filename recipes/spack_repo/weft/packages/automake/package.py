from spack_repo.weft.build_systems.host import HostTool


class Automake(HostTool):
    """Generates the Makefile templates that configure fills in."""

    homepage = "https://www.gnu.org/software/automake/"

    executables = [r"^automake$"]
    version_pattern = r"\(GNU automake\) (\S+)"
    programs = ("aclocal", "automake")
