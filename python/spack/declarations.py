"""A package's directives in the shapes that recipes and builds read, each made on first use."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import spack.repo
from spack.directives_meta import Directive, DirectiveMeta
from spack.patch import Patch
from spack.spec import Spec
from spack.version import Version

if TYPE_CHECKING:
    from spack.variant_definition import Variant

T = TypeVar("T")

_PYTHON = re.compile(r"\s*python(?![\w.-])")


class Dependency:
    """All that a package asks of one dependency under one condition."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.name = spec.name
        self.types: set[str] = set()
        self.patches: dict[Spec, list[Patch]] = {}


class Resource:
    stage: Any = None  # in a build that needs it

    def __init__(
        self, name: str | None, destination: str, placement: Any, fetch: dict[str, Any]
    ) -> None:
        self.name, self.destination, self.placement = name, destination, placement
        self.fetch = fetch

    @property
    def fetcher(self) -> Resource:
        """Recipes ask it for `stage`."""
        return self


class _PerClass(Generic[T]):
    """A property of the class, computed once for each class, and readable on instances too."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.values: dict[type, T] = {}

    def __get__(self, instance: object, owner: type) -> T:
        owner = vars(owner).get("_stands_for", owner)  # see spack.single_class
        if owner not in self.values:
            self.values[owner] = self.compute(owner)
        return self.values[owner]


def implied_dependency(package: str, call: Directive) -> str | None:
    """What else a dependency brings, for building and running.

    The API promises that whatever extends Python is installed through a virtual environment.
    """
    if not call.args["extends"] or call.args.get("alone") or package == "python-venv":
        return None
    return "python-venv" if _PYTHON.match(call.args["spec"]) else None


def _condition(texts: Iterable[str] | None) -> Spec:
    spec = Spec()
    for text in texts or ():
        spec.constrain(Spec(text))
    return spec


def _calls(package: Any, kind: str) -> Iterator[tuple[Spec, Directive]]:
    for call in package._directives:
        if call.kind == kind and call.when is not None:
            yield _condition(call.when), call


def _grouped(package: Any, kind: str, make: Callable[[Directive], T]) -> dict[Spec, list[T]]:
    groups: dict[Spec, list[T]] = {}
    for when, call in _calls(package, kind):
        groups.setdefault(when, []).append(make(call))
    return groups


class Declarations(metaclass=DirectiveMeta):
    """The base of every package. Most views are keyed by the condition, a Spec."""

    _directives: list[Directive]

    @_PerClass
    def module(cls: Any) -> Any:
        return sys.modules[cls.__module__]

    @_PerClass
    def package_dir(cls: Any) -> str:
        return str(os.path.dirname(cls.module.__file__))

    @_PerClass
    def name(cls: Any) -> str:
        return spack.repo.identify(cls.__module__)[1]

    @_PerClass
    def namespace(cls: Any) -> str:
        return spack.repo.identify(cls.__module__)[0]

    @_PerClass
    def fullname(cls: Any) -> str:
        return f"{cls.namespace}.{cls.name}"

    @_PerClass
    def maintainers(cls: Any) -> list[str]:
        calls = (call for call in cls._directives if call.kind == "maintainers")
        return sorted({name for call in calls for name in call.args["names"]})

    @_PerClass
    def _withheld_when(cls: Any) -> dict[str, list[Spec]]:
        calls = list(_calls(cls, "redistribute"))
        return {
            form: [when for when, call in calls if not call.args[form]]
            for form in ("source", "binary")
        }

    @_PerClass
    def versions(cls: Any) -> dict[Any, dict[str, Any]]:
        calls = (call.args for call in cls._directives if call.kind == "version")
        return {Version(args["version"]): args["fetch"] for args in calls}

    @_PerClass
    def variants(cls: Any) -> dict[Spec, dict[str, Variant]]:
        groups = _grouped(cls, "variant", lambda call: call.args["definition"])
        return {when: {each.name: each for each in group} for when, group in groups.items()}

    @_PerClass
    def dependencies(cls: Any) -> dict[Spec, dict[str, Dependency]]:
        result: dict[Spec, dict[str, Dependency]] = {}

        def add(when: Spec, spec: Spec, types: Iterable[str]) -> Dependency:
            dependency = result.setdefault(when, {}).setdefault(spec.name, Dependency(spec))
            if dependency.spec is not spec:
                dependency.spec.constrain(spec)
            dependency.types.update(types)
            return dependency

        for when, call in _calls(cls, "depends_on"):
            patches = add(when, Spec(call.args["spec"]), call.args["types"]).patches
            for patch in call.args["patches"]:
                if patch.when is not None:
                    patches.setdefault(_condition(patch.when), []).append(Patch(cls, patch))
            if implied := implied_dependency(cls.name, call):
                add(when, Spec(implied), ("build", "run"))
        return result

    @_PerClass
    def extendees(cls: Any) -> dict[str, tuple[Spec, Spec]]:
        calls = (c for c in cls._directives if c.kind == "depends_on" and c.args["extends"])
        pairs = ((Spec(c.args["spec"]), _condition(c.when)) for c in calls if c.when is not None)
        return {spec.name: (spec, when) for spec, when in pairs}

    @_PerClass
    def patches(cls: Any) -> dict[Spec, list[Patch]]:
        return _grouped(cls, "patch", lambda call: Patch(cls, call))

    @_PerClass
    def resources(cls: Any) -> dict[Spec, list[Resource]]:
        return _grouped(cls, "resource", lambda call: Resource(**call.args))

    @_PerClass
    def conflicts(cls: Any) -> dict[Spec, list[tuple[Spec, str | None]]]:
        return _grouped(cls, "conflicts", lambda c: (Spec(c.args["spec"]), c.args["message"]))

    @_PerClass
    def requirements(cls: Any) -> dict[Spec, list[tuple[tuple[Spec, ...], str, str | None]]]:
        def make(call: Directive) -> tuple[tuple[Spec, ...], str, str | None]:
            return tuple(map(Spec, call.args["specs"])), call.args["policy"], call.args["message"]

        return _grouped(cls, "requires", make)

    @_PerClass
    def provided(cls: Any) -> dict[Spec, set[Spec]]:
        groups = _grouped(cls, "provides", lambda call: call.args["specs"])
        return {when: {Spec(s) for specs in group for s in specs} for when, group in groups.items()}

    @_PerClass
    def provided_together(cls: Any) -> dict[Spec, list[set[str]]]:
        groups = _grouped(cls, "provides", lambda c: {Spec(s).name for s in c.args["specs"]})
        joint = {when: [n for n in group if len(n) > 1] for when, group in groups.items()}
        return {when: group for when, group in joint.items() if group}

    @_PerClass
    def licenses(cls: Any) -> dict[Spec, str]:
        return {when: call.args["identifier"] for when, call in _calls(cls, "license")}

    @classmethod
    def _variant_calls(cls) -> Iterator[Directive]:
        return (c for c in cls._directives if c.kind == "variant" and c.when is not None)

    @classmethod
    def variant_names(cls) -> list[str]:
        return sorted({call.args["definition"].name for call in cls._variant_calls()})

    @classmethod
    def has_variant(cls, name: str) -> bool:
        return any(call.args["definition"].name == name for call in cls._variant_calls())

    @classmethod
    def variant_definitions(cls, name: str) -> list[tuple[Spec, Variant]]:
        """Each definition with its condition. Of two that hold, the later wins."""
        calls = (call for call in cls._variant_calls() if call.args["definition"].name == name)
        return [(_condition(call.when), call.args["definition"]) for call in calls]

    def get_variant(self: Any, name: str) -> Variant:
        """The definition that is in force for this package's spec."""
        for when, definition in reversed(self.variant_definitions(name)):
            if self.spec.satisfies(when):
                return definition
        raise ValueError(f"{self.spec.name} has no variant '{name}' in this configuration")

    @classmethod
    def dependency_names(cls) -> list[str]:
        return sorted({name for by_name in cls.dependencies.values() for name in by_name})

    @classmethod
    def provided_virtual_names(cls) -> list[str]:
        return sorted({spec.name for specs in cls.provided.values() for spec in specs})
