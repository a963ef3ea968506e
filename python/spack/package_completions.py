"""Where each shell looks for completion scripts under a prefix."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path


def _shared(root: str | Path, folder: str) -> Path:
    from pathlib import Path

    return Path(root, "share", folder)


def bash_completion_path(root: str | Path) -> Path:
    return _shared(root, "bash-completion/completions")


def fish_completion_path(root: str | Path) -> Path:
    return _shared(root, "fish/vendor_completions.d")


def zsh_completion_path(root: str | Path) -> Path:
    return _shared(root, "zsh/site-functions")
