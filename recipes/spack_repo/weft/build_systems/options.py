"""configure options from tables, which turn off whatever was not asked for.

Left alone, configure uses any library that the build host happens to have. So each row gives an
option even if the spec lacks its variant, as it does when the variant is conditional.
"""

from __future__ import annotations

from typing import Any


def switches(
    spec: Any, options: dict[str, str], words: tuple[str, str] = ("enable", "disable")
) -> list[str]:
    """`--enable-OPTION` or `--disable-OPTION` for each row `variant: OPTION`."""
    on, off = words
    return [
        f"--{on if spec.satisfies(f'+{variant}') else off}-{option}"
        for variant, option in options.items()
    ]


def with_libraries(spec: Any, libraries: dict[str, tuple[str, str]]) -> list[str]:
    """`--with-OPTION=PREFIX` or `--without-OPTION` for each row `OPTION: (when, package)`."""
    return [
        f"--with-{option}={spec[package].prefix}" if spec.satisfies(when) else f"--without-{option}"
        for option, (when, package) in libraries.items()
    ]
