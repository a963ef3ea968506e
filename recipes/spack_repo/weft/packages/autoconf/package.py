from spack_repo.weft.build_systems.host import HostTool


class Autoconf(HostTool):
    """Generates configure scripts."""

    homepage = "https://www.gnu.org/software/autoconf/"

    executables = [r"^autoconf$"]
    version_pattern = r"\(GNU Autoconf\) (\S+)"
    programs = ("autoconf", "autoheader", "autom4te", "autoreconf", "autoupdate")
