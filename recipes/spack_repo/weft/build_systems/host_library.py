"""Libraries and toolkits that weft never builds, but looks for when a solve needs one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from spack.package import LibraryList, tty

from .host import HostPackage
from .survey import Place, Survey, dotted, text_in

_SYSTEM = ("/usr/local", "/usr")


class HostLibrary(HostPackage):
    tags = ["host-library"]

    #: A prefix holds the package if it has this library (or has none), and `version_in` answers.
    library: str | None = None
    #: The environment variables that name its prefix.
    variables: tuple[str, ...] = ()
    #: Where its makers install it.
    places: tuple[str, ...] = ()

    @classmethod
    def version_in(cls, place: Place) -> str | None:
        raise NotImplementedError

    @classmethod
    def variants_in(cls, place: Place) -> dict[str, Any]:
        """Each value is a boolean, a word or a list of words."""
        return {}

    @classmethod
    def search_host(cls, hints: list[str]) -> tuple[dict[str, str], Survey]:
        """The prefix of each spec that is found. `hints` are the folders on PATH."""
        survey = Survey()
        found: dict[str, str] = {}
        for prefixes in cls.prefixes(survey, hints):
            for prefix in dict.fromkeys(prefixes):
                if spec := cls._spec_in(Place(survey, prefix)):
                    # Links such as /usr/local/cuda are moved by upgrades.
                    found.setdefault(spec, os.path.realpath(prefix))
            if found:
                break
        return found, survey

    @classmethod
    def prefixes(cls, survey: Survey, hints: list[str]) -> Iterator[list[str]]:
        """In groups, of which the first to have the package hides the others."""
        for variable in cls.variables:
            yield survey.folders_in(variable)
        # What a module file or the user has put on a search path.
        folders = [os.path.normpath(hint) for hint in hints] + survey.folders_in("LD_LIBRARY_PATH")
        chosen = [re.sub(r"/(s?bin|lib(64)?(/[^/]+-linux-gnu)?)$", "", each) for each in folders]
        chosen += survey.folders_in("CMAKE_PREFIX_PATH")
        yield [prefix for prefix in chosen if prefix and prefix not in _SYSTEM]
        yield [prefix for place in (*cls.places, *_SYSTEM) for prefix in survey.matches(place)]

    @classmethod
    def _spec_in(cls, place: Place) -> str | None:
        try:
            if cls.library and not place.libraries(cls.library):
                return None
            version = cls.version_in(place)
            if not version:
                return None
            variants = (_variant(*item) for item in cls.variants_in(place).items())
            return " ".join([f"{cls.name}@{version.rstrip('.')}", *variants])
        except Exception as error:  # one broken installation must not hide the others
            tty.warn(f"cannot tell whether {cls.name} is in {place.prefix}: {error}")
            return None

    @property
    def libs(self) -> LibraryList:
        place = Place(Survey(), self.prefix)
        return LibraryList(place.libraries(self.library)[:1] if self.library else [])


def _variant(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return f"{'+' if value else '~'}{name}"
    return f"{name}={value if isinstance(value, str) else ','.join(value) or 'none'}"


class RocmComponent(HostLibrary):
    """A part of ROCm. As in upstream's recipes, its version is that of the whole release."""

    variables: tuple[str, ...] = ("ROCM_PATH", "ROCM_HOME")
    places = ("/opt/rocm", "/opt/rocm-*")

    @classmethod
    def version_in(cls, place: Place) -> str | None:
        # Distributions leave the first out. HIP's third number counts builds, not releases.
        return text_in(place.files(".info/version"), r"^(\d[\d.]*)") or dotted(
            place.macros("hip/hip_version.h"), "HIP_VERSION_{}", "MAJOR MINOR"
        )
