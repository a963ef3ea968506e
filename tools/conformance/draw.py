"""Draws requests. Runs inside Spack, so that nothing weft reads or misreads affects the draw.

Half are plain names. The rest get one or two twists, each made from what the recipe declares, so
that most can be solved and some cannot.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import Any, Callable

LANGUAGES = {"c", "cxx", "fortran"}


@dataclass
class Request:
    """One root with its constraints, then perhaps more roots; and a `packages` section."""

    name: str
    attributes: list[str] = field(default_factory=list)
    compilers: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)
    packages: dict[str, Any] = field(default_factory=dict)

    def text(self) -> str:
        return " ".join([self.name, *self.attributes, *self.compilers, *self.below])


class Unsuitable(Exception):
    """The package has nothing for this twist to work on."""


class Draw:
    """The draw of one request. `repo` is Spack's RepoPath."""

    def __init__(self, repo: Any, seed: str) -> None:
        self.repo = repo
        self.random = random.Random(seed)

    def request(self) -> tuple[list[str], Request]:
        twists = self.random.sample(sorted(TWISTS), self.random.choice([0, 0, 0, 1, 1, 2]))
        twists.sort(key=list(TWISTS).index)
        while True:
            request = Request(self.any_package())
            try:
                for twist in twists:
                    TWISTS[twist](self, request)
            except Unsuitable:
                continue
            return twists, request

    def pick(self, choices: Any) -> Any:
        ordered = sorted(choices)
        if not ordered:
            raise Unsuitable
        return self.random.choice(ordered)

    def any_package(self) -> str:
        return self.pick(self.repo.all_package_names())

    def versions(self, name: str) -> list[Any]:
        declared = self.repo.get_pkg_class(name).versions
        return sorted(
            v for v in declared if not v.isdevelop() and not declared[v].get("deprecated")
        )

    def older_version(self, name: str) -> str:
        return str(self.pick(self.versions(name)[-8:-1]))

    def version_constraint(self, name: str) -> str:
        return self.pick(["@", "@=", "@:"]) + self.older_version(name)

    def variant_setting(self, name: str, propagate: bool = False) -> str:
        """A value other than the default."""
        settings = set()
        times = 2 if propagate else 1
        for by_name in self.repo.get_pkg_class(name).variants.values():
            for key, variant in by_name.items():
                if isinstance(variant.default, bool):
                    settings.add(("~" if variant.default else "+") * times + key)
                    continue
                values = [str(getattr(value, "value", value)) for value in variant.values or ()]
                values = [v for v in values if v != str(variant.default) and v.isalnum()]
                if values:
                    settings.add(key + "=" * times + self.pick(values))
        return self.pick(settings)

    def constraint(self, name: str) -> str:
        by_version = self.random.random() < 0.5
        return self.version_constraint(name) if by_version else self.variant_setting(name)

    def needs(self, name: str) -> set[str]:
        """What the newest version depends on, whatever its variants."""
        newest = self.pick(self.versions(name)[-1:])
        return {
            dependency
            for when, by_name in self.repo.get_pkg_class(name).dependencies.items()
            if set(when.variants) <= {"build_system"} and newest.satisfies(when.versions)
            for dependency, declared in by_name.items()
            if declared.depflag != 8  # for tests alone
        }

    def dependency(self, name: str) -> str:
        chosen = self.pick(each for each in self.needs(name) if not self.repo.is_virtual(each))
        # Nearly everything needs make or pip, which would otherwise crowd out the libraries.
        is_tool = "build-tools" in getattr(self.repo.get_pkg_class(chosen), "tags", ())
        if is_tool and self.random.random() < 0.75:
            raise Unsuitable
        return chosen

    def virtual_and_provider(self, name: str) -> tuple[str, str]:
        virtual = self.pick(
            each for each in self.needs(name) - LANGUAGES if self.repo.is_virtual(each)
        )
        return virtual, self.pick({spec.name for spec in self.repo.providers_for(virtual)})

    def language(self, name: str) -> str:
        return self.pick(self.needs(name) & {"c", "cxx"})


def _version(draw: Draw, request: Request) -> None:
    request.attributes.append(draw.version_constraint(request.name))


def _variant(draw: Draw, request: Request) -> None:
    request.attributes.append(draw.variant_setting(request.name))


def _propagation(draw: Draw, request: Request) -> None:
    source = draw.dependency(request.name) if draw.random.random() < 0.5 else request.name
    request.attributes.append(draw.variant_setting(source, propagate=True))


def _flags(draw: Draw, request: Request) -> None:
    kind = draw.pick([draw.language(request.name) + "flags", "cppflags", "ldflags"])
    request.attributes.append(kind + draw.pick(["=", "=="]) + draw.pick(["-O3", "'-O1 -g'"]))


def _compiler(draw: Draw, request: Request) -> None:
    language = draw.language(request.name)
    forms = ["%gcc", "%llvm", "%clang", f"%{language}=llvm", f"%%{language}=llvm"]
    request.compilers.append(draw.pick(forms))


def _dependency(draw: Draw, request: Request) -> None:
    name = draw.dependency(request.name)
    request.below.append(f"^{name} {draw.constraint(name)}")


def _provider(draw: Draw, request: Request) -> None:
    virtual, provider = draw.virtual_and_provider(request.name)
    request.below.append(draw.pick([f"^{provider}", f"^[virtuals={virtual}] {provider}"]))


def _requirement(draw: Draw, request: Request) -> None:
    name = draw.dependency(request.name)
    first, second = draw.constraint(name), draw.constraint(name)
    forms = [
        {"require": first},
        {"require": [{"one_of": sorted({first, second})}]},
        {"require": [{"any_of": [first, second]}]},
        {"prefer": [first]},
        {"conflict": [f"@={draw.pick(draw.versions(name)[-1:])}"]},
    ]
    request.packages.setdefault(name, {}).update(draw.random.choice(forms))


def _preference(draw: Draw, request: Request) -> None:
    kind = draw.pick(["version", "variants", "providers", "all"])
    name = draw.dependency(request.name)
    if kind == "version":
        setting: Any = [draw.older_version(name)]
    elif kind == "variants":
        setting = draw.variant_setting(name)
    elif kind == "providers":
        virtual, provider = draw.virtual_and_provider(request.name)
        name, setting = "all", {virtual: [provider]}
    else:
        kind, name, setting = draw.pick(["variants", "prefer"]), "all", [draw.variant_setting(name)]
    request.packages.setdefault(name, {})[kind] = setting


def _external(draw: Draw, request: Request) -> None:
    name = draw.dependency(request.name)
    version = draw.pick(draw.versions(name)[-3:])
    request.packages.setdefault(name, {}).update(
        externals=[{"spec": f"{name}@{version}", "prefix": f"/opt/{name}"}],
        buildable=draw.random.random() < 0.5,
    )


def _second_root(draw: Draw, request: Request) -> None:
    related = draw.random.random() < 0.5
    request.below.append(draw.dependency(request.name) if related else draw.any_package())


# In the order in which their words must appear in a request.
TWISTS: dict[str, Callable[[Draw, Request], None]] = {
    "version": _version,
    "variant": _variant,
    "propagation": _propagation,
    "flags": _flags,
    "compiler": _compiler,
    "dependency": _dependency,
    "provider": _provider,
    "requirement": _requirement,
    "preference": _preference,
    "external": _external,
    "second root": _second_root,
}
