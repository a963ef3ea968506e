"""What a recipe's `add_files_to_view` works with. weft links all other packages by itself."""

from __future__ import annotations

import os
from typing import Any


class View:
    """`folders` says where each node lies under `root`, by hash."""

    def __init__(self, root: str, link_type: str, folders: dict[str, str]) -> None:
        self.root = self._root = root
        self.link_type = link_type
        self._folders = folders

    def get_projection_for_spec(self, spec: Any) -> str:
        return os.path.normpath(os.path.join(self.root, self._folders.get(spec.dag_hash(), "")))

    def link(self, src: str, dst: str, spec: Any = None) -> None:
        if self.link_type == "symlink":
            os.symlink(src, dst)
        elif self.link_type == "hardlink":
            os.link(src, dst, follow_symlinks=False)
        else:
            import shutil

            shutil.copy2(src, dst, follow_symlinks=False)  # weft relocates the whole view later


class Viewable:
    spec: Any

    def view_source(self) -> str:
        return self.spec.prefix

    def view_destination(self, view: View) -> str:
        return view.get_projection_for_spec(self.spec)

    def add_files_to_view(
        self, view: View, merge_map: dict[str, str], skip_if_exists: bool = True
    ) -> None:
        for source, target in merge_map.items():
            if not (skip_if_exists and os.path.lexists(target)):
                view.link(source, target, spec=self.spec)


def traits(package: Any) -> dict[str, Any]:
    """What weft must know of a recipe to place it in a view without running it."""
    extendee = package.extendee_spec
    return {
        "hook": type(package).add_files_to_view is not Viewable.add_files_to_view,
        "runtime": "runtime" in getattr(package, "tags", ()),
        "extendee": extendee.dag_hash() if extendee else "",
    }
