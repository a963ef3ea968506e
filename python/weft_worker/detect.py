"""`detect [--loader-path] NAMES FOLDER...`: looks for packages, with their recipes' hooks.

NAMES has commas between; if it is empty, the embedded build tools are meant. The output's format is
described in src/recipe/detect.cpp.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import spack.repo
from spack.util.filesystem import is_exe
from weft_worker import libraries
from weft_worker.answer import Answer
from weft_worker.failures import FAULTS

Record = tuple[str, ...]


def _warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def _search_order(hints: list[str], below: tuple[str, ...] = ("bin",)) -> list[str]:
    """Each folder once, by its real name if it has two, as /bin and /usr/bin often are."""
    folders = [os.path.abspath(os.path.join(hint, name)) for hint in hints for name in ("", *below)]
    by_real_name: dict[str, str] = {}
    for folder in filter(os.path.isdir, folders):
        real = os.path.realpath(folder)
        if real not in by_real_name or real == folder:
            by_real_name[real] = folder
    # Folders of stand-ins, such as ccache's links, come after the programs they stand for.
    return sorted(by_real_name.values(), key=lambda folder: os.path.basename(folder) != "bin")


def _listing(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _prefix_of(folder: str) -> str:
    above, found, _ = f"{folder}/".rpartition("/bin/")
    return (above or "/") if found else folder


def _specs_in(package: Any, folder: str, programs: list[str]) -> list[Any]:
    try:
        answer = package.determine_spec_details(folder, programs) or []
        specs = list(answer) if isinstance(answer, (list, tuple)) else [answer]
        if hasattr(package, "validate_detected_spec"):
            for spec in specs:
                package.validate_detected_spec(spec, spec.extra_attributes)
    except FAULTS as error:
        _warn(f"cannot tell whether {package.name} is in {folder}: {error}")
        return []
    return specs


def _survey(package: Any, hints: list[str]) -> Iterator[Record]:
    """For an embedded library, which knows where to look and says where it did."""
    found, survey = package.search_host(hints)
    yield from (("found", package.name, spec, prefix, "") for spec, prefix in found.items())
    code = str(sys.modules[type(survey).__module__].__file__)
    yield from (("watch", path) for path in (code, *survey.paths))
    yield from (("variable", *setting) for setting in survey.variables.items())


def _search_files(
    package: Any,
    patterns: list[str],
    listings: dict[str, list[str]],
    is_usable: Callable[[str], bool],
    prefix_of: Callable[[str], str],
) -> list[Record]:
    if not patterns:
        return []
    pattern = re.compile("|".join(patterns))
    records: list[Record] = []
    seen = set()
    for folder, names in listings.items():
        paths = [os.path.join(folder, name) for name in names if pattern.search(name)]
        records += [("watch", path) for path in paths]
        programs = list(filter(is_usable, paths))
        for spec in _specs_in(package, folder, programs) if programs else ():
            if str(spec) not in seen:
                seen.add(str(spec))
                prefix = str(spec.external_path or prefix_of(folder))
                extra = (
                    json.dumps(spec.extra_attributes, ensure_ascii=False)
                    if spec.extra_attributes
                    else ""
                )
                records.append(("found", spec.name, str(spec), prefix, extra))
    return records


def _search(package: Any, bins: dict[str, list[str]], libs: dict[str, list[str]]) -> list[Record]:
    programs: list[str] = getattr(package, "platform_executables", list)()
    return _search_files(package, programs, bins, is_exe, _prefix_of) + _search_files(
        package, _library_patterns(package), libs, libraries.is_native, libraries.prefix_of
    )


def _library_patterns(package: Any) -> list[str]:
    patterns = getattr(package, "libraries", None)  # some recipes have a property of this name
    return list(patterns) if isinstance(patterns, (list, tuple)) else []


def _load(names: list[str]) -> Iterator[Any]:
    for name in names:
        try:
            yield spack.repo.get_pkg_class(name)
        except FAULTS as error:
            _warn(f"cannot look for {name}, because its recipe does not load: {error}")


def _is_build_tool(package: Any) -> bool:
    tags = getattr(package, "tags", ())
    return "detectable" in tags and "compiler" not in tags and not package.versions


def _records(names: list[str], hints: list[str], with_loader_path: bool) -> Iterator[Record]:
    tools_wanted = not names
    if tools_wanted:
        embedded = next(r for r in spack.repo.repositories if r.namespace == "weft")
        root = os.path.join(embedded.root, embedded.subdirectory)
        yield "watch", root
        names = [f"weft.{name}" for name in _listing(root) if os.path.isfile(embedded.file(name))]
    packages = list(_load(names))
    if len(packages) < len(names):
        yield ("partial",)
    if tools_wanted:
        packages = list(filter(_is_build_tool, packages))

    modules = {base.__module__ for package in packages for base in package.__mro__}
    for module in sorted(filter(spack.repo.is_repository_module, modules)):
        yield "watch", str(sys.modules[module].__file__)

    for package in [each for each in packages if hasattr(each, "search_host")]:
        yield from _survey(package, hints)
        packages.remove(package)

    listings = {folder: _listing(folder) for folder in _search_order(hints if packages else [])}
    libs = {}
    if any(map(_library_patterns, packages)):
        folders = (
            _search_order(libraries.loader_path(), ())
            if with_loader_path
            else _search_order(hints, ("lib", "lib64"))
        )
        libs = {folder: _listing(folder) for folder in folders}
    yield from (("watch", folder) for folder in {**listings, **libs} if folder not in hints)
    # The time goes on waiting for programs to print their versions.
    with ThreadPoolExecutor(max_workers=8) as pool:
        for records in pool.map(lambda package: _search(package, listings, libs), packages):
            yield from records
    yield ("end",)


def main(args: list[str]) -> int:
    with_loader_path = args[0] == "--loader-path"
    names, *folders = args[with_loader_path:]
    hints = [hint if os.path.isabs(hint) else os.path.abspath(hint) for hint in folders]
    os.chdir("/")  # some programs fail in a deleted folder, and would be remembered as absent
    answer = Answer()
    records = _records([name for name in names.split(",") if name], hints, with_loader_path)
    answer.words(word for record in records for word in record)
    return 0
