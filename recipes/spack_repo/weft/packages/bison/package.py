from spack_repo.weft.build_systems.host import HostTool


class Bison(HostTool):
    """Generates parsers."""

    homepage = "https://www.gnu.org/software/bison/"

    executables = [r"^bison$"]
    version_pattern = r"\(GNU Bison\) (\d\S*)"
