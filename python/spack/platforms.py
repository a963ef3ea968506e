"""What recipes ask about the machine they are on."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spack.version import StandardVersion

#: The weft executable. This file is share/weft/python/spack/platforms.py beside its bin/.
spack_script = os.path.abspath(os.path.join(__file__, "../../../../../bin/weft"))


class Platform:
    name = "linux"

    @property
    def default_os(self) -> str:
        """As in a spec: "debian12"."""
        from spack.target import host_os

        return host_os()

    @property
    def default(self) -> str:
        """The name of this machine's target."""
        from spack.target import host_target

        return str(host_target())

    def __str__(self) -> str:
        return self.name


def host_platform() -> Platform:
    return Platform()


def kernel_version() -> StandardVersion:
    from spack.version import StandardVersion

    # A locally built kernel's release has a "+", which a version cannot.
    return StandardVersion.from_string(os.uname().release.replace("+", ""))


def get_user() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run under an id that has no name
        return str(os.getuid())
