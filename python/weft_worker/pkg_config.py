"""pkg-config, for a store whose path has letters outside ASCII.

It puts a backslash before each byte of such a letter, for a shell to take away. But the output of
`$(pkg-config --cflags NAME)` is never read by a shell again, so the compiler gets a wrong path.
"""

from __future__ import annotations

import os
import shlex
import shutil

_SCRIPT = b"""#!/bin/sh
flags=$(%s "$@")
status=$?
[ -z "$flags" ] || printf '%%s\\n' "$flags" | LC_ALL=C sed 's/\\\\\\([\x80-\xff]\\)/\\1/g'
exit $status
"""


def unescape_letters(folder: str) -> None:
    """Puts scripts in `folder`, and that first in PATH, if they are needed."""
    if os.environ.get("PKG_CONFIG_PATH", "").isascii():
        return
    os.makedirs(folder, exist_ok=True)
    for name in ("pkg-config", "pkgconf"):
        if program := shutil.which(name):
            with open(script := os.path.join(folder, name), "wb") as file:
                file.write(_SCRIPT % os.fsencode(shlex.quote(program)))
            os.chmod(script, 0o755)
    os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
