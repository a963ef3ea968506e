"""What weft does to a prefix after its recipe: run paths, sonames, modes and licences."""

import os
import re
import subprocess
from pathlib import Path

import pytest

# A library, and a program that uses it. `lib` is also a symbol, which ld stores as a path's end.
COMPILED = """
    has_code = False
    version("1.0")
    depends_on("c", type="build")
    non_bindable_shared_objects = ["stubs"]

    def install(self, spec, prefix):
        cc = Executable(spack_cc)
        mkdirp(prefix.bin, prefix.lib.stubs, prefix.hidden)
        print("int lib(void) { return 7; }", file=open("a.c", "w"), flush=True)
        print("int lib(void); int main() { return lib(); }", file=open("b.c", "w"), flush=True)
        for folder in (prefix.lib, prefix.lib.stubs):
            cc("-shared", "-fPIC", "a.c", "-Wl,-soname,liba.so", "-o", folder.join("liba.so"))
        paths = ["-Wl,-rpath,$ORIGIN/plugins", "-Wl,-rpath,relative", "-Wl,-rpath,/no/such/lib"]
        cc("b.c", "-L" + prefix.lib, "-la", *paths, "-o", prefix.bin.app)
        os.chmod(prefix.bin.app, 0o555)
"""
STRANDED = COMPILED + '        move(prefix.lib.join("liba.so"), prefix.hidden)\n'


@pytest.fixture
def install(weft, repo):
    def install(body, **config):
        weft.configure("config", config)
        repo.add("app", body, imports="import os")
        messages = weft("install", "app").stderr
        return Path(weft("location", "-i", "app").stdout.strip()), messages

    return install


def dynamic(path):
    text = subprocess.check_output(["readelf", "-d", path], text=True, timeout=20)
    return dict(re.findall(r"\((\w+)\).*\[(.*)\]", text))


@pytest.mark.parametrize(
    ("linking", "tag"), [({}, "RPATH"), ({"type": "runpath"}, "RUNPATH"), ("runpath", "RUNPATH")]
)
def test_only_run_paths_that_lead_somewhere_are_kept(install, linking, tag):
    prefix, _ = install(COMPILED, shared_linking=linking)
    paths = dynamic(prefix / "bin/app")[tag].split(":")
    assert paths[:2] == ["$ORIGIN/plugins", str(prefix / "lib")]
    assert [path for path in paths if not Path(path).is_dir()] == ["$ORIGIN/plugins"]
    assert subprocess.run([prefix / "bin/app"], check=False, timeout=20).returncode == 7


def test_binding_names_each_library_by_its_path(install):
    prefix, _ = install(COMPILED, shared_linking={"bind": True})
    assert dynamic(prefix / "lib/liba.so")["SONAME"] == str(prefix / "lib/liba.so")
    assert dynamic(prefix / "lib/stubs/liba.so")["SONAME"] == "liba.so"
    assert "SONAME" not in dynamic(prefix / "bin/app")


@pytest.mark.parametrize(
    ("body", "is_missing"),
    [
        (COMPILED, False),
        (STRANDED, True),
        (STRANDED + '    unresolved_libraries = ["liba.*"]', False),
    ],
    ids=["found", "missing", "expected"],
)
def test_a_missing_library_is_reported_on_request(install, body, is_missing):
    _, messages = install(body, shared_linking={"missing_library_policy": "warn"})
    assert ("bin/app needs liba.so" in messages) == is_missing
    assert "libc.so" not in messages


def test_a_missing_library_can_fail_the_install(weft, repo):
    weft.configure("config", {"shared_linking": {"missing_library_policy": "error"}})
    repo.add("app", STRANDED, imports="import os")
    assert "bin/app needs liba.so" in weft("install", "app", status=1).stderr
    weft("location", "-i", "app", status=1)


def test_a_mistaken_rule_is_refused_with_its_line(weft, repo):
    weft.configure("config", "config:\n  shared_linking:\n    type: runpaths\n")
    repo.add("app", COMPILED)
    assert "config.yaml:3" in weft("install", "app", status=1).stderr


def test_the_settings_reach_the_build(install):
    body = """
        has_code = False
        version("1.0")
        def install(self, spec, prefix):
            print(env["LC_ALL"], env["SPACK_COMPILER_FLAGS_KEEP"], file=open(prefix.seen, "w"))
    """
    prefix, _ = install(body, build_language="POSIX", flags={"keep_werror": "all"})
    assert (prefix / "seen").read_text() == "POSIX -Werror*\n"


def test_everything_installed_can_be_read_and_long_scripts_start(install):
    body = """
        has_code = False
        version("1.0")
        def install(self, spec, prefix):
            mkdirp(prefix.private, mode=0o700)
            print("#!" + "/" * 300 + "bin/sh\\necho ran", file=open(prefix.script, "w"), flush=True)
            os.chmod(prefix.script, 0o500)
            touch(prefix.private.data)
            os.chmod(prefix.private.data, 0o400)
    """
    previous = os.umask(0o022)
    try:
        prefix, _ = install(body)
    finally:
        os.umask(previous)
    modes = [
        (prefix / name).stat().st_mode & 0o777 for name in ("private", "private/data", "script")
    ]
    assert modes == [0o755, 0o644, 0o755]
    assert subprocess.check_output([prefix / "script"], text=True, timeout=20) == "ran\n"


LICENSED = """
    has_code = False
    version("1.0")
    license_required = True
    license_comment = "!"
    license_files = ["etc/key.dat", "sample.dat"]
    license_vars = ["APP_LICENSE"]
    def install(self, spec, prefix): touch(prefix.join("sample.dat"))
"""


def test_installs_share_one_licence_which_outlives_them(weft, install, tmp_path):
    licence = tmp_path / "licences/app/key.dat"
    prefix, messages = install(LICENSED, license_dir=str(tmp_path / "licences"))
    assert str(licence) in messages and "APP_LICENSE" in messages
    assert all(line.startswith("!") for line in licence.read_text().splitlines())

    licence.write_text("27000@server")
    weft("uninstall", "-y", "app")
    assert "licence" not in weft("install", "app").stderr.replace(str(tmp_path), "")
    for name in ("etc/key.dat", "sample.dat"):
        assert (prefix / name).readlink() == licence
        assert (prefix / name).read_text() == "27000@server"


def test_a_licence_without_a_file_is_pointed_out(install):
    _, messages = install(LICENSED + "    license_files = []\n")
    assert "app: a licence is needed to use it. APP_LICENSE can name" in messages
