"""Scripts whose `#!` line is longer than the kernel reads.

Such a script gets a short first line that starts `sbang`, which reads the long one from line two.
"""

from __future__ import annotations

import os
import stat

from spack import settings

# Kernels before 5.1 read no more, and a cluster's nodes may be older than the build host.
_KERNEL_LIMIT = 127
_LONGEST_LINE = 4096

# Languages in which a second `#!` line would be a syntax error.
_DISGUISES = {b"lua": b"--!%s", b"luajit": b"--!%s", b"node": b"//!%s", b"php": b"<?php #!%s ?>"}


def sbang_install_path() -> str:
    """The path of `sbang` in the store, where it is put on first use."""
    path = os.path.join(settings.store, "bin", "sbang")
    if settings.store and not os.path.exists(path):
        import shutil

        os.makedirs(os.path.dirname(path), exist_ok=True)
        draft = f"{path}.{os.getpid()}"
        shutil.copyfile(os.path.join(os.path.dirname(__file__), "sbang.sh"), draft)
        os.chmod(draft, 0o755)
        os.replace(draft, path)
    return path


def sbang_shebang_line() -> str:
    return f"#!/bin/sh {sbang_install_path()}"


def filter_shebang(path: str) -> bool:
    """Sends the script through `sbang` if it needs that, and says whether it did."""
    with open(path, "rb") as script:
        line = script.readline(_LONGEST_LINE)
        command = line[2:].rstrip(b"\n")
        if not line.startswith(b"#!") or not _KERNEL_LIMIT < len(line) < _LONGEST_LINE:
            return False
        short = os.fsencode(sbang_shebang_line())
        # With a store this deep, sbang's own line would fare no better.
        if not command.split() or len(short) >= _KERNEL_LIMIT:
            return False
        body = script.read()

    long = _DISGUISES.get(os.path.basename(command.split()[0]), b"#!%s") % command
    mode = stat.S_IMODE(os.stat(path).st_mode)
    os.chmod(path, mode | stat.S_IWUSR)
    with open(path, "wb") as rewritten:
        rewritten.write(b"\n".join((short, long, body)))
    os.chmod(path, mode)
    return True
