from spack_repo.weft.build_systems.host import HostTool


class M4(HostTool):
    """The macro processor on which Autoconf runs."""

    homepage = "https://www.gnu.org/software/m4/"

    executables = [r"^m4$"]
    version_pattern = r"\(GNU M4\) (\S+)"
