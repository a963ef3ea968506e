"""What specs meant while a package had one compiler, which was no dependency.

In `%gcc@10: +mpi` the variant was the package's, and is now gcc's. And `%gcc` said that gcc was the
compiler, where today it also holds for a package that clang builds with gfortran's help.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from spack import deptypes
from spack.compilers import DRIVERS, CompilerView, compiler_spec
from spack.concrete_spec import ConcreteSpec
from spack.directives_meta import Directive
from spack.eras.needs import needed
from spack.repo import is_old_style
from spack.spec import Spec, as_spec
from spack.util.prefix import Prefix

#: The old name of each compiler whose package has another.
_RENAMED = {
    "acfl": "arm",
    "intel-oneapi-compilers": "oneapi",
    "intel-oneapi-compilers-classic": "intel",
    "llvm": "clang",
    "llvm-amdgpu": "rocmcc",
}
COMPILERS = (
    *_RENAMED.values(),
    *("aocc", "apple-clang", "cce", "dpcpp", "fj", "gcc", "msvc", "nag", "nvhpc", "pgi"),
    *("xl", "xl_r"),
)

_COMPILER = re.compile(rf"%\s*({'|'.join(COMPILERS)})(?![\w=-])(\s*@\s*[\w.:,=-]+)?([^%]*)$")
_FIRST_WORD = re.compile(r"[\s+~-]*([\w-]*)")
_NAME = re.compile(r"\s*([\w-]+(?![\w=-])|)")
_OF_ANY_NODE = ("arch", "os", "platform", "target")


#: What the old parser let pass.
_LOOSE = {
    r"(?<=[\d:]), +(?=[\d:])": ",",  # @:4.5, 7:
    r"(?<=\d:)@(?=\d)": ",",  # @2.0:@2.4, which was a list
    r"(?<=\w) += *(?=\w)": "=",  # os = rhel7
}
_is_suspect = re.compile("%|, |:@| =").search


def translate(package: Any, text: str) -> str:
    """A spec in an old recipe, as it would be written today."""
    if not _is_suspect(text):
        return text
    for pattern, proper in _LOOSE.items():
        text = re.sub(pattern, proper, text)
    nodes = text.split("^")
    for position, node in enumerate(nodes):
        if not (match := _COMPILER.search(node)):
            continue
        name, version, rest = match[1], "".join((match[2] or "").split()), match[3]
        # A recipe that declares its languages may be new enough to mean the compiler's variant.
        word = _FIRST_WORD.match(rest)[1]  # type: ignore[index]
        if package.implicit_compilers or word in _OF_ANY_NODE or package.has_variant(word):
            is_own = position == 0 and _NAME.match(node)[1] in ("", package.name)  # type: ignore[index]
            language = "c=" if is_own and package.implicit_compilers else ""
            nodes[position] = f"{node[: match.start()]} {rest} %{language}{name}{version} "
    return "^".join(nodes)


def translated(package: Any, calls: Iterable[Directive]) -> Iterator[Directive]:
    for call in calls:
        if not call.file.endswith("/package.py"):  # a build system's, which is today's
            yield call
            continue
        if call.when and any(map(_is_suspect, call.when)):
            call = call.changed(tuple(translate(package, text) for text in call.when))
        if _is_suspect(call.args.get("spec", "")):
            # That of a dependency is about another package, as if it came after a ^.
            start = "^" if call.kind == "depends_on" else ""
            text = translate(package, start + call.args["spec"])
            call = call.changed(call.when, spec=text.removeprefix(start))
        elif call.kind == "requires":
            call = call.changed(
                call.when, specs=[translate(package, s) for s in call.args["specs"]]
            )
        yield call


class OldCompilerSpec:
    """`spec.compiler`, under the compiler's old name."""

    def __init__(self, node: Any) -> None:
        self._node = node
        self.name: str = _RENAMED.get(node.name, node.name)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._node, name)

    def satisfies(self, other: Any, strict: bool = False) -> bool:
        wanted = Spec(str(other).lstrip("%"))
        named = wanted.name in ("", self.name, self._node.name)
        return named and bool(self._node.satisfies(f"@{wanted.versions}"))

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"


def _compiled(spec: Any) -> Any:
    """An external or a bundle had a compiler too: that of the nearest package that uses it."""
    users = [spec]
    for node in users:
        if compiler_spec(node):
            return node
        users += node.dependents()
    return spec


class OldCompiler(CompilerView):
    """`self.compiler`. A language that the package lacks has None for its compiler."""

    def __init__(self, spec: Any) -> None:
        super().__init__(_compiled(spec))
        self.spec = spec.compiler
        self.name: str = self.spec.name
        self._module = spec.package.module

    @property
    def link_paths(self) -> dict[str, str]:
        return {name: getattr(self._module, f"spack_{name}") for name in ("cc", "cxx", "f77", "fc")}

    @property
    def flags(self) -> dict[str, list[str]]:
        configured = self.spec.extra_attributes.get("flags", {})
        return {kind: text.split() for kind, text in configured.items()}

    @property
    def real_version(self) -> Any:
        return self.spec.version

    def __str__(self) -> str:
        return str(self.spec)

    def __getattr__(self, name: str) -> Any:
        driver, _, rest = name.partition("_")
        language = DRIVERS[driver][0] if driver in DRIVERS else None
        if language and not rest and language not in self._compilers:
            return None
        if language and rest == "names":
            return getattr(self._package(language), f"{language}_names")
        return super().__getattr__(name)


class _OldPrefix(Prefix):
    """In 2017 a prefix had a fixed set of folders, and those of manuals were not their names."""

    def __getattr__(self, name: str) -> Prefix:
        if match := re.fullmatch(r"(share_)?man([1-8]?)", name):
            return self.join(f"{'share/' if match[1] else ''}man{match[2] and '/man' + match[2]}")
        return super().__getattr__(name)


class _OldSpec(ConcreteSpec):
    prefix = property(lambda self: _OldPrefix(self._get_prefix()), ConcreteSpec.set_prefix)

    def tree(self, **options: Any) -> str:
        nodes = self.traverse(depth=True)
        return "".join(f"{'    ' * depth}{'^' * bool(depth)}{n.short_spec}\n" for depth, n in nodes)

    def satisfies(self, other: Spec | str, deps: bool = True, strict: bool = False) -> bool:
        other = as_spec(other)
        if not other.concrete:
            other = Spec(translate(self.package, other.source))
        return super().satisfies(other, deps)

    def __getitem__(self, key: str) -> ConcreteSpec:
        try:
            return super().__getitem__(key)
        except KeyError:
            # A provider answered to its virtual even if it was asked for by its own name.
            name, colon, parameters = key.partition(":")
            for node in self.traverse(root=False, deptype=("link", "run")):
                if node.package.provides(name):
                    return super().__getitem__(node.name + colon + parameters)
            raise

    def dependencies(self, name: Any = None, deptype: Any = "all", **options: Any) -> list[Any]:
        if not is_old_style(sys._getframe(1).f_globals["__name__"]):  # weft asks the same node
            return super().dependencies(name, deptype, **options)
        if isinstance(name, (tuple, list)) or name in ("all", *deptypes.ALL_TYPES):
            name, deptype = None, name  # the type came first
        edges = self.edges_to_dependencies(name, deptypes.canonicalize(deptype), **options)
        if self.package.implicit_compilers:  # compilers, their runtimes and libc were none
            written = {needed(call) for call in self.package._directives if call.line}
            edges = [edge for edge in edges if written & {edge.spec.name, *edge.virtuals}]
        return [edge.spec for edge in edges]

    def traverse(self, **options: Any) -> Iterator[Any]:
        options.pop("deptype_query", None)
        return super().traverse(**options)

    def dependencies_dict(self, deptype: Any = "all") -> dict[str, Any]:
        edges = self.edges_to_dependencies(depflag=deptypes.canonicalize(deptype))
        return {edge.spec.name: edge for edge in edges}

    def flat_dependencies(self) -> dict[str, Any]:
        return {node.name: node for node in self.traverse(root=False)}

    @property
    def compiler(self) -> Any:
        return OldCompilerSpec(compiler_spec(_compiled(self)) or super().compiler)


class OldSpecs:
    """A mixin: the package's own node reads specs the old way."""

    spec: Any

    def __init__(self, spec: Any) -> None:
        if type(spec) is ConcreteSpec:
            spec.__class__ = _OldSpec
        super().__init__(spec)  # type: ignore[call-arg]

    @property
    def installed(self: Any) -> bool:
        return self.spec.external or os.path.exists(os.path.join(self.metadata_dir, "spec.json"))

    @property
    def compiler(self) -> OldCompiler:
        return OldCompiler(self.spec)
