"""What weft told this worker about the build, for the parts of the API that take no argument."""

from __future__ import annotations

import os

jobs: int = min(16, os.cpu_count() or 1)
store: str = ""  # the root of the install tree
wrapper: str = ""  # the path of weft-cc
keep_werror: str = "none"  # or "specific", "all"
shared_linking: str = "rpath"  # or "runpath"
bind: bool = False  # whether each library's soname becomes its path
missing_libraries: str = "ignore"  # or "warn", "error"
language: str = "C"  # LC_ALL; empty leaves the user's
license_dir: str = ""  # empty for the store's
