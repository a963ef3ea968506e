"""The real Lmod and Environment Modules, for the tests that load module files."""

import pytest
from debian_archive import unpack


@pytest.fixture(scope="session")
def modules_home(tmp_path_factory):
    """modules_home("lmod") or modules_home("modules") is that system's $MODULESHOME."""
    folder = tmp_path_factory.mktemp("environment-modules") / "root"

    def home(system):
        if system == "lmod":
            return "/usr/share/lmod/lmod"
        if not (folder / "init").exists():
            _unpack_environment_modules(folder)
        return str(folder)

    return home


def _unpack_environment_modules(folder):
    """Debian's packages of the two conflict, so this one cannot be installed."""
    unpack("Environment Modules", ["environment-modules"], folder)
    (folder / "init").mkdir()
    (folder / "init/bash").write_text(
        f'module() {{ eval "$(tclsh8.6 {folder}/usr/lib/modulecmd.tcl bash "$@")"; }}\n'
    )
