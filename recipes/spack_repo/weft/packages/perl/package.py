from spack_repo.weft.build_systems.host import HostTool


class Perl(HostTool):
    """The Perl 5 interpreter."""

    homepage = "https://www.perl.org"

    executables = [r"^perl$"]
    version_pattern = r"\(v(\d[\d.]*)\)"
    programs = ("perl",)
