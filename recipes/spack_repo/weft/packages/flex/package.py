from spack_repo.weft.build_systems.host import HostTool


class Flex(HostTool):
    """Generates lexical scanners."""

    homepage = "https://github.com/westes/flex"

    executables = [r"^flex$"]
    version_pattern = r"flex (\d\S*)"
