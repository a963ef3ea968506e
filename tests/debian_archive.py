"""Servers from Debian's archive, unpacked and not installed: that would start them as services."""

import shutil
import subprocess
import warnings

import pytest


def unpack(what, packages, root):
    if not shutil.which("apt-get"):
        pytest.skip(f"{what} is taken from Debian's archive")
    root.mkdir()
    got = subprocess.run(["apt-get", "download", *packages], cwd=root, capture_output=True)
    if got.returncode:
        warnings.warn(f"{what.upper()} WAS NOT TESTED:\n{got.stderr.decode()}", stacklevel=1)
        pytest.skip(f"the distribution's archive cannot supply {what}")
    for package in root.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
