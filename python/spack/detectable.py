"""The default detection hooks of a package that names its `executables` or `libraries`."""

from __future__ import annotations

from typing import Any

from spack.spec import Spec


def _platform_executables(cls: Any) -> list[str]:
    return list(getattr(cls, "executables", ()))


def _determine_variants(cls: Any, files: list[str], version: str) -> str:
    return ""


def _files_by_version(cls: Any, files: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for file in files:
        try:
            version = cls.determine_version(file)
        except Exception:  # any program of a matching name gets here, and may do anything
            continue
        if version:
            groups.setdefault(str(version), []).append(file)
    return groups


def _determine_spec_details(cls: Any, prefix: str, files: list[str]) -> list[Any]:
    """One external spec for each version, and each set of variants, found among `files`."""
    if hasattr(cls, "filter_detected_exes"):
        files = cls.filter_detected_exes(prefix, files)
    specs = []
    for version, group in _files_by_version(cls, files).items():
        answer = cls.determine_variants(group, version)
        for item in answer if isinstance(answer, list) else [answer]:
            variants, extra = (item, {}) if isinstance(item, str) else item
            specs.append(
                Spec.from_detection(
                    f"{cls.name}@{version} {variants}",
                    external_path=extra.pop("prefix", None),
                    external_modules=extra.pop("modules", None),
                    extra_attributes=extra,
                )
            )
    return specs


_DEFAULTS: dict[str, Any] = {
    "platform_executables": _platform_executables,
    "determine_variants": _determine_variants,
    "determine_spec_details": _determine_spec_details,
}


def make_detectable(cls: Any) -> None:
    """Tags the class and fills in the hooks that it lacks."""
    tags = getattr(cls, "tags", ())
    if "detectable" not in tags:
        cls.tags = [*tags, "detectable"]
    for name, hook in _DEFAULTS.items():
        if not hasattr(cls, name):
            setattr(cls, name, classmethod(hook))
