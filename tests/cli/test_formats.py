"""What each earlier weft stored still opens. tools/formats.py makes the archives."""

import json
import shutil
import subprocess

import pytest
from conftest import ROOT
from fetching import installed

ARCHIVES = sorted((ROOT / "tests/formats").glob("*.tar.gz"))


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name)
def old(request, weft):
    subprocess.run(["tar", "-xf", request.param, "-C", weft.home], check=True)
    weft.is_first = request.param.name == "1.tar.gz"  # which had no manifests and no caches
    return weft


def listing(weft, *flags):
    return weft("find", *flags, "--format", "{name}{@version}{variants.fast}").stdout.split()


def test_the_store(old):
    shutil.rmtree(old.home / "spack_repo/old/packages/app")  # so that records must serve
    for _ in ("its index", "its prefixes"):
        assert listing(old) == ["app@1.10+fast", "lib@1.10+fast", "vendor@1.10+fast"]
        assert listing(old, "-x") == ["app@1.10+fast"]
        assert installed(old, "app") == old.home / "store/apps/app-1.10"
        assert f"App_HOME={old.home}/store/apps/app-1.10" in old("load", "--sh", "app").stdout
        assert "app: install" in old("logs", "app").stdout
        states = {each["state"] for each in json.loads(old("verify", "--json").stdout)}
        assert states == {"no manifest" if old.is_first else "whole"}
        assert "found 3" in old("reindex").stderr
    old("uninstall", "-yR", "lib")
    assert listing(old) == ["vendor@1.10+fast"]


def test_the_environment_and_the_results_of_tests(old):
    lock = (old.home / "stack/spack.lock").read_bytes()
    assert "[ ]" not in old("-e", "./stack", "install").stderr
    assert (old.home / "stack/spack.lock").read_bytes() == lock
    old("-e", "./stack", "env", "view", "regenerate")
    assert (old.home / "stack/.weft-env/view/bin/app").resolve() == installed(
        old, "app"
    ) / "bin/app"
    assert "PASSED" in old("test", "results", "old").stdout


def test_the_binary_cache(old):
    if old.is_first:
        pytest.skip("it has none")
    shutil.rmtree(old.home / "store")
    old("mirror", "add", "old", "./binaries")
    old("buildcache", "keys", "--install", "--trust")
    assert "app@1.10" in old("buildcache", "list", "--allarch").stdout
    old("-e", "./stack", "install", "--cache-only")
    app = installed(old, "app")
    assert subprocess.check_output([app / "bin/app"], text=True) == f"{app}\n"
