"""What is interrupted."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Operation:
    name: str
    before: tuple[str, ...]  # commands; "rm PATH" removes something below the site's home
    command: str
    fails_when_done: bool = False  # as an uninstall of what is not there does
    needs_index: bool = False  # for the second run, which must know what the first has removed


STACK = ("install app other",)
ENVIRONMENT = ("env create -d env", "-e env add other", "-e env install", "-e env add app")
PUSH = "buildcache push --unsigned --update-index ./binaries app"
CACHED = (*STACK, PUSH, "uninstall -ay", "mirror add --unsigned binaries ./binaries")

OPERATIONS = (
    Operation("install", ("list",), "install -j1 app"),
    Operation("install-cached", CACHED, "install -j1 --cache-only app"),
    Operation("overwrite", STACK, "install -j1 -y --overwrite lib"),
    Operation("uninstall", STACK, "uninstall -y app other", fails_when_done=True, needs_index=True),
    Operation("uninstall-dependents", STACK, "uninstall -y -R lib", fails_when_done=True),
    Operation("gc", (*STACK, "uninstall -y app"), "gc -y"),
    Operation("reindex", STACK, "reindex"),
    Operation("reindex-lost", (*STACK, "rm store/.weft/index.sqlite"), "reindex"),
    Operation("index-recipes", (), "spec app"),
    Operation("concretize", ENVIRONMENT, "-e env concretize -f"),
    Operation("install-environment", ENVIRONMENT, "-e env install -j1"),
    Operation(
        "regenerate-view",
        (*ENVIRONMENT, "-e env concretize", "install app"),
        "-e env env view regenerate",
    ),
    Operation("make-view", STACK, "view copy merged app", fails_when_done=True),
    Operation(
        "refresh-modules",
        (*STACK, "config add modules:default:tcl:all:autoload:none"),
        "module tcl refresh -y --delete-tree",
    ),
    Operation("push", (*STACK, PUSH.replace("app", "base")), PUSH + " other -j1"),
    Operation("create-mirror", ("list",), "mirror create -d mirror base"),
    Operation("edit-settings", (), "config add config:build_jobs:3"),
)
