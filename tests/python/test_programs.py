"""Running programs, and the environments they get."""

import copy
import json
import os
import subprocess

import pytest

from spack.util import elf
from spack.util.environment import EnvironmentModifications, set_env
from spack.util.executable import CommandNotFoundError, Executable, ProcessError, which
from spack.util.libc import libc_from_dynamic_linker, parse_dynamic_linker
from spack.util.module_cmd import get_path_args_from_module_line, module
from spack.util.prefix import Prefix
from spack.util.url import join


@pytest.fixture
def sh():
    return Executable("/bin/sh").with_default_args("-c")


def test_output_goes_where_it_is_asked_to(sh, tmp_path, capfd):
    both = "echo out; echo err >&2"
    assert sh(both, output=str, error=str) == "out\nerr\n"
    assert sh(both, output=str.split, error=os.devnull) == capfd.readouterr().out == "out\n"
    assert sh(both, output=str(tmp_path / "log")) is None
    assert sh("cat", input=str(tmp_path / "log"), output=str) == "out\n"


def test_failures(sh):
    with pytest.raises(ProcessError, match="status 3") as failure:
        sh("echo last words; exit 3", output=str)
    assert failure.value.long_message.endswith("\nlast words\n")
    sh("exit 4", ignore_errors=4)
    sh("exit 5", fail_on_error=False)
    assert sh.returncode == 5
    with pytest.raises(ProcessError, match="/no/program"):
        Executable("/no/program")()
    with pytest.raises(ProcessError, match="0.05"):
        sh("exec sleep 60", timeout=0.05, output=str)


def test_a_jobservers_descriptors_are_inherited():
    read, write = os.pipe()
    os.set_inheritable(write, True)
    Executable("bash")("-c", f"echo + >&{write}")
    os.close(write)
    with open(read) as pipe:
        assert pipe.read() == "+\n"


def test_environment_layers(sh, monkeypatch):
    monkeypatch.setenv("A", "ours")
    plain = sh.copy()
    sh.add_default_env("B", "default")
    extra = EnvironmentModifications()
    extra.append_flags("B", "extra")
    assert sh("echo $A/$B", extra_env=extra, output=str) == "ours/default extra\n"
    assert sh("echo $A/$B", env={"B": "given"}, output=str) == "/given\n"
    assert plain("echo $A/$B", output=str) == "ours/\n"


def test_which(tmp_path, monkeypatch):
    (tmp_path / "tool").touch(0o755)
    (tmp_path / "data").touch(0o644)
    assert which("data", "tool", path=["/none", tmp_path]).path == str(tmp_path / "tool")
    assert which("data", path=str(tmp_path)) is None
    with pytest.raises(CommandNotFoundError, match="data"):
        which("data", path=str(tmp_path), required=True)
    monkeypatch.chdir(tmp_path)
    assert which("./tool").path == str(tmp_path / "tool")


@pytest.mark.parametrize(
    "before, method, arguments, after",
    [
        ("a", "set", [7], "7"),
        ("a", "unset", [], None),
        (None, "set_path", [["a", "b"], ";"], "a;b"),
        ("", "prepend_path", ["/a//b/"], "/a/b"),
        ("/a", "append_path", ["/b", " "], "/a /b"),
        ("/a:/b:/a", "remove_path", ["/a/"], "/b"),
        ("/a:/b:/a", "remove_first_path", ["/a"], "/b:/a"),
        ("/a:/b:/a", "remove_last_path", ["/a"], "/a:/b"),
        ("/a:/b:/a/", "prune_duplicate_paths", [], "/a:/b"),
        ("/usr/bin:/b:/bin:/a", "deprioritize_system_paths", [], "/b:/a:/usr/bin:/bin"),
        ("-g", "append_flags", ["-O2"], "-g -O2"),
        ("-g -g3 -g", "remove_flags", ["-g"], "-g3"),
    ],
)
def test_modifications(before, method, arguments, after):
    changes = EnvironmentModifications()
    getattr(changes, method)("V", *arguments)
    env = {} if before is None else {"V": before}
    changes.apply_modifications(env)
    assert env.get("V") == after


def test_modifications_are_data_and_can_be_undone():
    changes = EnvironmentModifications()
    changes.prepend_path("P", "/b", ";")
    changes.set("N", "1")
    stored = EnvironmentModifications.from_data(json.loads(json.dumps(changes.to_data())))
    env = {"P": "/a;/b"}
    stored.apply_modifications(env)
    assert env == {"P": "/b;/a;/b", "N": "1"}
    stored.reversed().apply_modifications(env)
    assert env == {"P": "/a;/b"}


def test_sourcing_a_script_extends_lists(tmp_path, monkeypatch):
    script = tmp_path / "vars.sh"
    script.write_text('echo hi; cd /; export LIST=/new:$LIST:/last ARG="$1" SKIP=1; unset GONE\n')
    monkeypatch.setenv("LIST", "/a:/b")
    monkeypatch.setenv("GONE", "1")
    env = {"LIST": "/other", "GONE": "1"}
    changes = EnvironmentModifications.from_sourcing_file(str(script), "x64", exclude=["SK.*"])
    changes.apply_modifications(env)
    assert env == {"LIST": "/new:/other:/last", "ARG": "x64"}

    script.write_text("echo no licence >&2; false\n")
    with pytest.raises(ProcessError, match="no licence"):
        EnvironmentModifications.from_sourcing_file(str(script))


def test_set_env_restores_after_a_failure(monkeypatch):
    monkeypatch.setenv("A", "old")
    with pytest.raises(KeyError), set_env(A=None, NEW_ONE="1"):
        os.environ["A"]
    assert os.environ["A"] == "old" and "NEW_ONE" not in os.environ


def test_modules(tmp_path, monkeypatch):
    (tmp_path / "init").mkdir()
    (tmp_path / "init/bash").write_text(
        'module() { export LOADED="$2"; echo "prepend-path PATH /a:/$2" >&2; }\n'
    )
    monkeypatch.setenv("MODULESHOME", str(tmp_path))
    monkeypatch.setenv("LOADED", "")
    assert get_path_args_from_module_line(module("show", "mpi")) == ["/a", "/mpi"]
    module("load", "a;b")
    assert os.environ["LOADED"] == "a;b"
    assert get_path_args_from_module_line('prepend_path("PATH","/a:/b")') == ["/a", "/b"]


def test_prefix():
    prefix = Prefix("/p")
    assert (prefix.share.man, prefix.join("a-b").lib, prefix + "x") == (
        "/p/share/man",
        "/p/a-b/lib",
        "/px",
    )
    assert copy.deepcopy(prefix).bin == "/p/bin"


@pytest.mark.parametrize(
    "arguments, as_link, url",
    [
        (["https://h/gnu", "make", "m.tgz"], False, "https://h/gnu/make/m.tgz"),
        (["https://h/gnu", "m.tgz"], True, "https://h/m.tgz"),
        (["s3://bucket/a/", "../b"], True, "s3://bucket/b"),
        (["file:///a", "b"], False, "file:///a/b"),
    ],
)
def test_join_url(arguments, as_link, url):
    assert join(*arguments, resolve_href=as_link) == url


def test_elf_entries_are_read_and_deleted(tmp_path):
    path = str(tmp_path / "program")
    flags = ["-Wl,--no-as-needed,-rpath,/r,-soname,me", "-lm"]
    subprocess.run(["gcc", "-xc", "-", "-o", path, *flags], input=b"int main(){}", check=True)
    with open(path, "rb+") as file:
        found = elf.parse_elf(file, interpreter=True, dynamic_section=True)
        assert (found.dt_rpath_str, found.dt_soname_str) == (b"/r", b"me")
        assert found.dt_needed_strs == [b"libm.so.6", b"libc.so.6"]
        elf.delete_needed_from_elf(file, found, b"libm.so.6")
    elf.delete_rpath(path)

    shown = Executable("readelf")("-d", path, output=str)
    assert "libc.so" in shown and "libm.so" not in shown and "PATH" not in shown
    Executable(path)()
    assert elf.get_elf_compat(path) == elf.get_elf_compat("/bin/sh")
    os.truncate(path, 100)
    with pytest.raises(elf.ElfParsingError):
        elf.delete_rpath(path)


def test_the_c_library_is_found_from_a_link_line():
    linker = parse_dynamic_linker(Executable("gcc")("-###", "-xc", os.devnull, error=str))
    libc = libc_from_dynamic_linker(linker)
    assert f"{libc.name} {libc.version}" == os.confstr("CS_GNU_LIBC_VERSION")
    assert os.path.exists(os.path.join(libc.external_path, "include/stdio.h"))
