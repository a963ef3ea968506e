"""Names of the recipe API that mean something only on Windows or macOS, where weft does not run.

They exist so that every recipe loads. Those that a recipe may call on Linux do nothing there.
"""

from __future__ import annotations

import os
from typing import NoReturn

from spack.error import UnsupportedPlatformError

LC_ID_DYLIB = 0xD


def _refuse(name: str, system: str) -> NoReturn:
    raise UnsupportedPlatformError(f"{name} needs {system}, and weft runs on Linux only")


class MachO:
    def __init__(self, *args: object, **kwargs: object) -> None:
        _refuse("MachO", "macOS")


class WindowsRegistryView:
    def __init__(self, *args: object, **kwargs: object) -> None:
        _refuse("WindowsRegistryView", "Windows")


class HKEY:
    HKEY_CLASSES_ROOT = "HKEY_CLASSES_ROOT"
    HKEY_CURRENT_CONFIG = "HKEY_CURRENT_CONFIG"
    HKEY_CURRENT_USER = "HKEY_CURRENT_USER"
    HKEY_LOCAL_MACHINE = "HKEY_LOCAL_MACHINE"
    HKEY_PERFORMANCE_DATA = "HKEY_PERFORMANCE_DATA"
    HKEY_USERS = "HKEY_USERS"


def macos_version() -> NoReturn:
    _refuse("macos_version", "macOS")


def fix_darwin_install_name(path: str) -> None:
    """Rewrites the .dylib files in a folder, of which a Linux build has none."""
    if os.path.isdir(path) and any(name.endswith(".dylib") for name in os.listdir(path)):
        _refuse("fix_darwin_install_name", "macOS")


def windows_sfn(path: str) -> str:
    """The short form of a path, which on Linux is the path."""
    return path
