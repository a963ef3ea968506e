"""Real downloads, compilers and prefixes: install, and the commands that read the store."""

import contextlib
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from fetching import Server, sha256, tar

SOURCES = {
    "greet": {
        "greet.h": "const char *greeting(void);\n",
        "greet.c": 'const char *greeting(void) { return "hello from greet"; }\n',
        "Makefile": """
            libgreet.so: greet.c ; $(CC) -shared -fPIC -o $@ $<
            install: header ; install -D -t $(PREFIX)/lib libgreet.so
            header: ; install -D -t $(PREFIX)/include greet.h
        """,
    },
    "hello": {
        "hello.c": "#include <greet.h>\n#include <stdio.h>\nint main(void) { puts(greeting()); }\n",
        "Makefile": """
            hello: hello.c ; $(CC) -o $@ $< -lgreet
            install: ; install -D -t $(PREFIX)/bin hello
        """,
    },
}
MAKE = """
    depends_on("c", type="build")

    def install(self, spec, prefix):
        make = which("make")
        make()
        make("install", f"PREFIX={prefix}")
"""
TRIVIAL = """
    has_code = False
    version("1.0")
    version("2.0")

    def install(self, spec, prefix):
        mkdirp(prefix.bin)
"""


@pytest.fixture(scope="module")
def stack(site):
    """A home in which hello and greet were built from a mirror on the loopback interface."""
    weft, repo = site
    python = weft.home / "python"
    python.write_text(f'#!/bin/sh\necho >> "$0.starts"\nexec {sys.executable} "$@"\n')
    python.chmod(0o755)
    weft.env["WEFT_PYTHON"] = str(python)
    extras = {
        "greet": """
    variant("loud", default=False)

    def setup_run_environment(self, env):
        env.set("GREET_NOTE", f"it's $HOME `in` {self.prefix}")
""",
        "hello": '    depends_on("greet")\n',
    }
    mirror = Server()
    for name, files in SOURCES.items():
        archive = tar({f"{name}-1.0/{file}": textwrap.dedent(files[file]) for file in files})
        mirror.answers[f"/{name}/{name}-1.0.tar.gz"] = archive
        head = f'    url = "https://example.invalid/{name}-1.0.tar.gz"\n'
        repo.add(
            name, f'{head}    version("1.0", sha256="{sha256(archive)}")\n{extras[name]}{MAKE}'
        )

    weft.configure("mirrors", {"site": mirror.url})
    # Each of these would break the compiler or be seen in the log.
    stray = {"CC": "false", "CPATH": "/leaked", "LD_LIBRARY_PATH": "/leaked"}
    weft.first_install = weft("install", "hello", env=stray)
    mirror.stop()
    return weft


@contextlib.contextmanager
def no_python(weft):
    starts = (weft.home / "python.starts").read_text()
    yield
    assert (weft.home / "python.starts").read_text() == starts


def prefix(weft, spec):
    return Path(weft("location", "-i", spec).stdout.strip())


def installed(weft, *args):
    return weft("find", "--format", "{name}{@version}", *args).stdout.split()


def test_the_program_runs_with_no_environment(stack):
    run = subprocess.run([prefix(stack, "hello") / "bin/hello"], env={}, capture_output=True)
    assert run.stdout == b"hello from greet\n"


def test_a_pipe_gets_plain_lines(stack):
    out, err = stack.first_install.stdout, stack.first_install.stderr
    assert "\x1b" not in out + err
    assert out.splitlines()[-1].split()[2:4] == ["hello@1.0", str(prefix(stack, "hello"))]
    assert "greet@1.0 fetch\n" in err
    assert "hello@1.0 install\n" in err


def test_the_prefix_keeps_the_log_and_the_stage_is_gone(stack):
    metadata = prefix(stack, "hello") / ".weft"
    assert "-lgreet" in (metadata / "spack-build-out.txt").read_text()
    assert "/leaked" not in (metadata / "spack-build-env.txt").read_text()
    assert os.listdir(stack("location", "-S").stdout.strip()) == []


def test_a_second_install_builds_nothing_and_needs_no_python(stack):
    with no_python(stack):
        again = stack("install", "hello")
    assert again.stderr == ""
    assert again.stdout.split()[2:] == ["hello@1.0", str(prefix(stack, "hello"))]


def test_find(stack):
    assert installed(stack, "-x") == ["hello@1.0"]
    assert "greet@1.0" in installed(stack, "-X")
    assert "hello@1.0" in installed(stack, "^greet~loud")
    assert installed(stack, "c")[0] in installed(stack, "-e")
    assert stack("find", "greet+loud", status=1).stdout == ""

    [record] = json.loads(stack("find", "--json", "greet").stdout)
    assert stack("find", "-H", "greet").stdout == f"/{record['hash']}\n"
    heading, line = stack("find", "-lvp", f"/{record['hash'][:5]}").stdout.splitlines()
    assert heading.startswith("-- linux-") and " / %c=" in heading
    assert line.startswith(f"{record['hash'][:7]} greet@1.0~loud")
    assert line.endswith(f"  {prefix(stack, 'greet')}")
    assert "\n    greet@1.0\n" in stack("find", "-d", "hello").stdout


def test_load(stack):
    with no_python(stack):
        script = stack("load", "--sh", "hello").stdout
    shell = subprocess.run(
        ["sh", "-c", script + 'hello; echo "$GREET_NOTE"'], capture_output=True, text=True
    )
    assert shell.stdout == f"hello from greet\nit's $HOME `in` {prefix(stack, 'greet')}\n"
    assert "load --sh hello" in stack("load", "hello", status=1).stderr


def test_an_external_is_recorded_and_its_recipe_run_once(weft, repo):
    hook = "    def setup_run_environment(self, env): env.set('LIB_HOME', self.prefix)"
    recipe = repo.add("lib", TRIVIAL + hook)
    place = weft.home / "opt"
    (place / "bin").mkdir(parents=True)
    weft.configure("packages", {"lib": {"externals": [{"spec": "lib@1.0", "prefix": str(place)}]}})
    assert weft("install", "lib").stdout.startswith("[e] ")
    script = weft("load", "--sh", "lib").stdout
    assert f"export LIB_HOME={place};" in script and f"{place}/bin:" in script
    recipe.unlink()
    assert weft("load", "--sh", "lib").stdout == script
    weft("uninstall", "-y", "lib")
    assert installed(weft) == [] and (place / "bin").exists()


def test_a_lost_index_loses_nothing(stack):
    before = stack("find", "-Lx").stdout, stack("find", "-Lp").stdout
    index = prefix(stack, "hello").parents[1] / ".weft/index.sqlite"
    index.unlink()
    assert (stack("find", "-Lx").stdout, stack("find", "-Lp").stdout) == before
    assert stack("install", "hello").stderr == ""
    assert index.exists()


@pytest.fixture
def pair(weft, repo):
    """app@2.0 installed over lib@2.0, built with tool@2.0."""
    repo.add("lib", TRIVIAL)
    repo.add("tool", TRIVIAL)
    repo.add("app", TRIVIAL + '    depends_on("lib")\n    depends_on("tool", type="build")')
    weft("install", "app")
    return weft


def test_an_empty_store(weft):
    assert weft("find").stdout == ""
    assert weft("find", "--json").stdout == "[]\n"
    assert "no installed package matches lib" in weft("location", "-i", "lib", status=1).stderr
    assert os.listdir(weft.home) == ["config"]


def test_uninstall_protects_what_is_needed_to_run(pair):
    assert "app@2.0" in pair("uninstall", "-y", "lib", status=1).stderr
    assert "add -y" in pair("uninstall", "app", status=1).stderr
    tool = prefix(pair, "tool")
    pair("uninstall", "-y", "tool")
    assert not tool.exists()
    assert pair("install", "app").stderr == ""
    pair("uninstall", "-y", "-R", "lib")
    assert installed(pair) == []


def test_what_was_removed_behind_a_dependent_is_built_again(pair):
    pair("uninstall", "-y", "-f", "lib")
    subprocess.run(["rm", "-r", prefix(pair, "app")], check=True)
    pair("install", "app")
    assert (prefix(pair, "lib") / "bin").exists() and (prefix(pair, "app") / "bin").exists()


@pytest.mark.parametrize(("answer", "status"), [(b"\n", 1), (b"y\n", 0)])
def test_uninstall_asks_on_a_terminal(pair, answer, status):
    ours, theirs = os.openpty()
    os.write(ours, answer)
    asked = pair("uninstall", "app", status=status, stdin=theirs, input=None)
    assert "[y/N]" in asked.stderr
    assert ("app@2.0" in installed(pair)) == (status == 1)


def test_several_matches_are_told_apart(pair):
    pair("install", "app", "^lib@1.0")
    message = pair("location", "-i", "app", status=1).stderr
    assert "^lib@1.0/" in message and "^lib@2.0/" in message and "^tool" not in message
    pair("uninstall", "-y", "app", status=1)
    pair("uninstall", "-y", "--all", "app")
    assert installed(pair) == ["lib@1.0", "lib@2.0", "tool@2.0"]


def test_asking_for_a_dependency_makes_it_explicit(pair):
    assert pair("install", "lib").stderr == ""
    pair("reindex")
    assert installed(pair, "-x") == ["app@2.0", "lib@2.0"]


@pytest.mark.parametrize("text", ['{"version": 2}', '{"version": 1, "nod'])
def test_a_run_environment_that_cannot_be_read_is_named_and_left(pair, text):
    record = prefix(pair, "app") / ".weft/run-env.json"
    record.write_text(text)
    refusal = pair("load", "--sh", "app", status=1)
    assert str(record) in refusal.stderr and refusal.stdout == ""
    assert record.read_text() == text


def test_only_and_spec_files(weft, repo):
    repo.add("lib", TRIVIAL)
    repo.add("app", TRIVIAL + '    depends_on("lib")')
    (weft.home / "app.json").write_text(weft("spec", "--json", "app").stdout)
    assert "lib@2.0" in weft("install", "--only", "package", "app", status=1).stderr
    weft("install", "--only", "dependencies", "app")
    assert installed(weft) == ["lib@2.0"]
    weft("install", "--keep-stage", "./app.json")
    assert installed(weft, "-x") == ["app@2.0"]
    assert Path(weft("location", "-s", "app").stdout.strip(), "spack-build-out.txt").exists()


@pytest.mark.parametrize("setting", [{"install_tree": {"root": "a b"}}, {"build_stage": ["a b"]}])
def test_a_path_with_a_space_is_refused(weft, repo, setting):
    repo.add("lib", TRIVIAL)
    spaced = str(weft.home / "a b")
    weft.configure("config", json.loads(json.dumps(setting).replace("a b", spaced)))
    assert spaced in weft("install", "lib", status=1).stderr
    assert not os.path.exists(spaced)
