"""The first text of a recipe, which builds a plain project as it stands."""

from __future__ import annotations

import json
import os
import re
import textwrap
from typing import Any, NamedTuple

from spack.error import SpackError
from spack.repo import Repository, class_name
from weft_worker.authoring import guessing


class _Template(NamedTuple):
    base: str  # MODULE.CLASS, among the build systems
    body: str = ""
    prefix: str = ""  # of the package's name
    tools: tuple[str, ...] = ()
    subfolder: str = "build_directory"  # the attribute that leads to a build file below the top


def _arguments(method: str, example: str) -> str:
    return f"def {method}:\n    # For instance: {example}\n    return []\n"


_COPY = """\
def install(self, spec, prefix):
    # FIXME: build it. This only copies the source.
    install_tree(".", prefix)
"""
_MAKE_ARGUMENTS = """\
@property
def build_targets(self):
    return [{}]
"""
_MAKE_INSTALL = """
@property
def install_targets(self):
    return ["install", *self.build_targets]
"""
_COPY_PROGRAMS = """
def install(self, spec, prefix):
    # FIXME: the Makefile cannot install into a prefix. This takes its programs.
    mkdirp(prefix.bin)
    for file in find(self.build_directory, "*", recursive=False):
        if is_exe(file):
            install(file, prefix.bin)
"""
_AUTOTOOLS = _Template(
    "autotools.AutotoolsPackage",
    _arguments("configure_args(self)", 'self.enable_or_disable("shared")'),
    subfolder="configure_directory",
)
_PERL = _Template("perl.PerlPackage", prefix="perl-")
_TEMPLATES = {
    "autoreconf": _AUTOTOOLS._replace(tools=("autoconf", "automake", "libtool", "m4")),
    "autotools": _AUTOTOOLS,
    "bundle": _Template("bundle.BundlePackage"),
    "cargo": _Template("cargo.CargoPackage"),
    "cmake": _Template(
        "cmake.CMakePackage",
        _arguments("cmake_args(self)", '[self.define("BUILD_SHARED_LIBS", True)]'),
        subfolder="root_cmakelists_dir",
    ),
    "generic": _Template("generic.Package", _COPY),
    "go": _Template("go.GoPackage"),
    "lua": _Template("lua.LuaPackage", prefix="lua-"),
    "makefile": _Template("makefile.MakefilePackage"),
    "maven": _Template("maven.MavenPackage"),
    "meson": _Template(
        "meson.MesonPackage",
        _arguments("meson_args(self)", '["-Ddocs=false"]'),
        subfolder="root_mesonlists_dir",
    ),
    "octave": _Template("octave.OctavePackage", prefix="octave-"),
    "perlbuild": _PERL._replace(tools=("perl-module-build",)),
    "perlmake": _PERL,
    "python": _Template("python.PythonPackage", prefix="py-"),
    "qmake": _Template("qmake.QMakePackage"),
    "r": _Template("r.RPackage", prefix="r-"),
    "racket": _Template("racket.RacketPackage", prefix="rkt-"),
    "ruby": _Template("ruby.RubyPackage", prefix="ruby-"),
    "scons": _Template("scons.SConsPackage"),
    "sip": _Template("sip.SIPPackage", prefix="py-"),
    "waf": _Template("waf.WafPackage"),
}
_PYTHON_BACKENDS = {"flit_core": "py-flit-core", "mesonpy": "py-meson-python"}
_PYTHON_BACKENDS |= {"poetry": "py-poetry-core", "pdm": "py-pdm-backend"}
_COMPILER_VARIABLES = {"c": ("CC", "cc"), "cxx": ("CXX", "cxx"), "fortran": ("FC", "fc")}


def _makefile_body(folder: str, languages: list[str]) -> str:
    """Its `install` is run only if it can be told where to."""
    text = "\n".join(guessing.read(folder, n) for n in ("GNUmakefile", "Makefile", "makefile"))
    used = set(re.findall(r"\$[({](\w+)[)}]", text)) if text.strip() else {"PREFIX"}
    places = [name for name in ("PREFIX", "prefix") if name in used]
    settings = [f'f"{name}={{self.prefix}}"' for name in places]
    for variable, wrapper in map(_COMPILER_VARIABLES.__getitem__, languages):
        if re.search(rf"(?m)^{variable}\s*:?=", text):  # which would go round weft's wrapper
            settings.append(f'f"{variable}={{spack_{wrapper}}}"')
    installs = places and (not text.strip() or re.search(r"(?m)^install\b.*:", text))
    body = _MAKE_ARGUMENTS.format(", ".join(settings))
    return body + (_MAKE_INSTALL if installs else _COPY_PROGRAMS)


def _python_backend(folder: str) -> str:
    named = re.search(r"build-backend\s*=\s*.(\w+)", guessing.read(folder, "pyproject.toml"))
    module = named[1] if named else "setuptools"
    return _PYTHON_BACKENDS.get(module, f"py-{module.replace('_', '-')}")


def _source_lines(chosen: str, url: str, version: str, sha256: str, expand: bool) -> list[str]:
    if chosen == "bundle":
        return [f'version("{version or "1.0"}")']
    if not sha256:
        return [
            "# FIXME: give the URL of one release, then run `weft checksum -a NAME VERSION`.\n"
            'url = "https://example.org/example-1.0.tar.gz"'
        ]
    directive = (
        f'version("{version or "1.0"}", sha256="{sha256}"{"" if expand else ", expand=False"})'
    )
    remark = "" if version else "# FIXME: the URL does not tell the version.\n"
    return [f"url = {json.dumps(url)}", remark + directive]


def draft(
    repository: dict[str, Any], name: str, template: str, source: str, **release: Any
) -> dict[str, Any]:
    """`source` is the unpacked release, or an empty folder. `template` overrides the guess."""
    guessed, subfolder = guessing.build_system(source)
    chosen = template or guessed
    if chosen not in _TEMPLATES:
        raise SpackError(f"there is no template '{chosen}', only {', '.join(_TEMPLATES)}")
    base, body, prefix, tools, subfolder_attribute = _TEMPLATES[chosen]
    module, base = base.split(".")
    name = name if name.startswith(prefix) else prefix + name
    subfolder = subfolder if chosen == guessed else ""
    folder = os.path.join(source, subfolder)
    languages = guessing.languages(source, chosen, subfolder)
    if chosen == "makefile":
        body = _makefile_body(folder, languages)
    if chosen == "python" and release["expand"]:
        tools = (_python_backend(folder),)

    paragraphs = [
        f'"""FIXME: say what {name} is."""',
        *_source_lines(chosen, **release),
        "\n".join(f'depends_on("{each}", type="build")' for each in (*languages, *tools)),
        subfolder and f'{subfolder_attribute} = "{subfolder}"',
        body.rstrip(),
    ]
    home = Repository(**repository)
    imports = f"from spack_repo.builtin.build_systems.{module} import {base}\n\n" * (home.api > 1)
    return {
        "name": name,
        "template": chosen,
        "file": home.file(name),
        "text": f"{imports}from spack.package import *\n\n\nclass {class_name(name)}({base}):\n"
        + textwrap.indent("\n\n".join(filter(None, paragraphs)), "    ")
        + "\n",
    }
