from spack_repo.weft.build_systems.host import HostTool


class Libtool(HostTool):
    """Builds shared libraries in Autotools projects."""

    homepage = "https://www.gnu.org/software/libtool/"

    executables = [r"^libtoolize$"]
    version_pattern = r"\(GNU libtool\) (\S+)"
    programs = ("libtool", "libtoolize")
