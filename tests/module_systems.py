"""The real Lmod and Environment Modules, for the tests that load module files."""

import subprocess
import warnings

import pytest


@pytest.fixture(scope="session")
def modules_home(tmp_path_factory):
    """modules_home("lmod") or modules_home("modules") is that system's $MODULESHOME."""
    folder = tmp_path_factory.mktemp("environment-modules")

    def home(system):
        if system == "lmod":
            return "/usr/share/lmod/lmod"
        if not (folder / "init").exists():
            _unpack_environment_modules(folder)
        return str(folder)

    return home


def _unpack_environment_modules(folder):
    """Debian's packages of the two conflict, so this one cannot be installed."""
    script = "apt-get download environment-modules && dpkg -x ./*.deb ."
    done = subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        warnings.warn(f"ENVIRONMENT MODULES WAS NOT TESTED:\n{done.stderr}", stacklevel=1)
        pytest.skip("the distribution's archive cannot supply environment-modules")
    (folder / "init").mkdir()
    (folder / "init/bash").write_text(
        f'module() {{ eval "$(tclsh8.6 {folder}/usr/lib/modulecmd.tcl bash "$@")"; }}\n'
    )
