"""What a URL and an unpacked source tell about a package."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from spack.url import archive_extension, find_version

# The first that the top folder has decides. Those of a language come first, since such packages
# often have a `configure` or a Makefile of their own to call.
_MARKS = (
    ("r", "NAMESPACE"),
    ("cmake", "CMakeLists.txt"),
    ("cargo", "Cargo.toml"),
    ("go", "go.mod"),
    ("autotools", "configure"),
    ("autoreconf", "configure.ac configure.in"),
    ("meson", "meson.build"),
    ("maven", "pom.xml"),
    ("scons", "SConstruct"),
    ("waf", "waf"),
    ("python", "pyproject.toml setup.py setup.cfg *.whl"),
    ("perlmake", "Makefile.PL"),
    ("perlbuild", "Build.PL"),
    ("ruby", "*.gemspec *.gem Rakefile"),
    ("qmake", "*.pro"),
    ("lua", "*.rockspec *.rock"),
    ("makefile", "GNUmakefile Makefile makefile"),
    ("octave", "DESCRIPTION"),
)
_SUFFIXES = {
    "c": {".c"},
    "cxx": {".C", ".c++", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"},
    "fortran": {f".{f}{tail}" for f in "fF" for tail in ("", "77", "90", "95", "03", "08", "or")},
}
# What follows the project's name in the URLs of GitHub, GitLab and Bitbucket.
_FORGE = re.compile(r"/([^/]+)/(?:-/)?(?:archive|releases/download|tarball|get)/")


def _name_in(path: str, version: str) -> str:
    file = os.path.basename(path.removesuffix("/download"))
    stem = file.removesuffix(f".{archive_extension(file)}")
    name = re.sub(r"(^|[-_.]+)[vV]?$", "", stem.partition(version)[0]) if version else stem
    forge = _FORGE.search(path)
    return name or (forge[1] if forge else "")


def identify(address: str, name: str) -> dict[str, Any]:
    """`address` is a URL, a file, a package's name or empty. What is not found is left empty."""
    url = address if "://" in address else ""
    if os.path.isfile(address):
        url = Path(os.path.abspath(address)).as_uri()
    # The folders above a local file say nothing about it.
    version = find_version(os.path.basename(url) if url.startswith("file:") else url)
    if re.match(r"\d+[a-z]{3}", version):  # a name, such as 7zip
        version = ""
    guess = _name_in(unquote(urlsplit(url).path), version) if url else address
    return {
        "url": url,
        "name": re.sub(r"[\s_.]+", "-", (name or guess).lower().replace("+", "x")),
        "version": version,
        "extension": archive_extension(url),
    }


def build_system(source: str) -> tuple[str, str]:
    """The template's name, and the folder of the source that has its file."""
    for folder in ("", "src", "source"):
        path = os.path.join(source, folder)
        files = [file.name for file in Path(path).glob("*") if file.is_file()]
        for template, patterns in _MARKS:
            if any(fnmatchcase(file, each) for each in patterns.split() for file in files):
                return template, folder
    return "generic", ""


def read(*parts: str) -> str:
    path = Path(*parts)
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def _declared_languages(template: str, folder: str) -> set[str]:
    """A build system looks for these compilers even if no file needs them."""
    if template in ("autotools", "autoreconf"):
        text = read(folder, "configure.ac") or read(folder, "configure.in")
        macros = {"CC": "c", "CXX": "cxx", "F77": "fortran", "FC": "fortran"}
        return {macros[each] for each in re.findall(r"AC_PROG_(CC|CXX|F77|FC)\b", text)}
    file = {"cmake": "CMakeLists.txt", "meson": "meson.build"}.get(template, "")
    call = re.search(r"(?im)^\s*project\s*\(\s*[^\s,)]+([^)]*)", read(folder, file))
    words = set(re.findall(r"[\w+]+", call[1].lower().replace("cpp", "cxx"))) if call else set()
    if template == "cmake" and not words & {*_SUFFIXES, "none"}:
        return {"c", "cxx"}
    return words & set(_SUFFIXES)


def languages(source: str, template: str, folder: str) -> list[str]:
    suffixes = {os.path.splitext(file)[1] for _, _, files in os.walk(source) for file in files}
    found = {language for language, known in _SUFFIXES.items() if known & suffixes}
    found |= _declared_languages(template, os.path.join(source, folder))
    return sorted(found)
