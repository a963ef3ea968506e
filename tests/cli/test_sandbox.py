"""`install --sandbox`, under the real bubblewrap."""

import os
import socket
import subprocess
import tempfile
import time

import pytest
from caching import PLAIN
from fetching import Server, installed

# It notes which of its attempts succeed.
PROBE = """
has_code = False
version("1.0")
depends_on("lib")

def install(self, spec, prefix):
    attempts = {{
        "stage": lambda: touch("file"),
        "temporary": lambda: tempfile.mkstemp(dir="/tmp"),
        "dependency": lambda: touch(spec["lib"].prefix.file),
        "store": lambda: touch(prefix + "-beside"),
        "elsewhere": lambda: touch("{folder}/file"),
        "remount": lambda: Executable("mount")("-o", "remount,rw,bind", "/"),
        "network": lambda: socket.create_connection(("127.0.0.1", {port})),
        "socket": lambda: socket.socket(socket.AF_UNIX).connect("{socket}"),
    }}
    for name, attempt in attempts.items():
        try:
            attempt()
        except (OSError, ProcessError):
            continue
        touch(prefix.join(name))
"""
ALWAYS = {"stage", "temporary"}


@pytest.fixture(autouse=True)
def _needs_bubblewrap():
    trial = subprocess.run(
        "bwrap --unshare-all --ro-bind / / --proc /proc true", shell=True, check=False
    )
    if trial.returncode:
        pytest.skip("bubblewrap cannot run here")


@pytest.fixture
def allowed(weft, repo, tmp_path):
    server = Server()
    with tempfile.TemporaryDirectory(dir="/tmp") as other, socket.socket(socket.AF_UNIX) as service:
        service.bind(f"{other}/socket")
        service.listen()
        repo.add(
            "lib",
            'has_code = False\nversion("1.0")\ndef install(self, spec, prefix): touch(prefix.done)',
        )
        body = PROBE.format(folder=tmp_path, port=server.server_port, socket=f"{other}/socket")
        # The host's mounts are nothing to try on.
        bodies = {True: body, False: body.replace('"mount"', '"false"')}

        def install(*flags, confined=True):
            repo.add("app", bodies[confined], imports="import socket, tempfile")
            weft("install", *flags, "app")
            return {path.name for path in installed(weft, "app").iterdir()} - {".weft"}

        yield install
    server.stop()


def test_the_attempts_succeed_without_a_sandbox(allowed):
    assert allowed(confined=False) == ALWAYS | {
        "dependency",
        "store",
        "elsewhere",
        "network",
        "socket",
    }


def test_only_the_stage_and_the_prefix_are_open(weft, allowed):
    weft.configure("config", {"sandbox": {"allow_network": True}})  # as in Spack's defaults
    assert allowed("--sandbox") == ALWAYS
    weft("verify")


def test_settings_turn_it_on_and_open_more(weft, allowed, tmp_path):
    weft.configure("config", {"sandbox": {"enable": True, "allow_write": [str(tmp_path)]}})
    assert allowed() == ALWAYS | {"network", "elsewhere", "dependency", "store"}


def test_compilers_and_long_first_lines_work_under_a_home_with_other_letters(built):
    weft = built.user()
    home = weft.home.rename(weft.home.with_name("größe-日本"))
    weft.home, weft.env["WEFT_HOME"] = home, str(home)
    weft("config", "add", "config:install_tree:padded_length:140")
    weft("install", "--sandbox", "app")
    assert subprocess.check_output([installed(weft, "app") / "bin/script"], text=True).startswith(
        str(home)
    )
    weft("buildcache", "push", home / "cache", "app")
    other = built.user(home / "cache")
    other("install", "--cache-only", "app")
    assert subprocess.check_output([installed(other, "app") / "bin/script"], text=True).startswith(
        str(other.home)
    )


def test_pkg_config_gives_usable_paths_with_other_letters(weft, repo):
    weft.configure("config", {"install_tree": {"root": str(weft.home / "größe")}})
    lib = """
    has_code = False
    version("1.0")
    def install(self, spec, prefix):
        mkdirp(prefix.lib.pkgconfig)
        with open(prefix.lib.pkgconfig.join("lib.pc"), "w", encoding="utf-8") as file:
            file.write(f"Name: a\\nVersion: 1\\nDescription: a\\nCflags: -I{prefix}\\n")
    """
    app = """
    has_code = False
    version("1.0")
    depends_on("lib")
    def install(self, spec, prefix):
        script = 'printf %s $(pkg-config --cflags lib) >"$0" && ! pkg-config --exists absent'
        Executable("sh")("-c", script, prefix.flags)
    """
    repo.add("lib", lib)
    repo.add("app", app)
    weft("install", "app")
    assert (installed(weft, "app") / "flags").read_text() == f"-I{installed(weft, 'lib')}"


def test_a_build_does_not_outlive_a_killed_weft(weft, repo):
    mark = f"1000.{os.getpid()}"
    repo.add(
        "app",
        f'has_code = False\nversion("1")\ndef install(self, *args): Executable("sleep")("{mark}")',
    )

    def await_sleep(wanted):
        for _ in range(600):
            found = subprocess.run(
                ["pgrep", "-f", f"sleep {mark}"], capture_output=True, check=False
            )
            if bool(found.stdout) == wanted:
                return
            time.sleep(0.05)
        pytest.fail("it did not happen")

    install = weft.start("install", "--sandbox", "app")
    await_sleep(True)
    install.kill()
    install.communicate()
    await_sleep(False)


def test_a_host_without_a_sandbox_refuses_the_flag_and_warns_of_the_setting(weft, repo, tmp_path):
    repo.add("app", PLAIN)
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'No permissions for a new namespace'; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    weft.env["PATH"] = f"{tmp_path}:{os.environ['PATH']}"
    refusal = weft("install", "--sandbox", "app", status=1).stderr
    assert "cannot make a sandbox: No permissions" in refusal
    assert "app@1.0" not in refusal
    weft.configure("config", {"sandbox": {"enable": True}})
    assert "building without config:sandbox" in weft("install", "app").stderr
