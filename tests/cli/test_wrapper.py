"""weft-cc in front of the real gcc. Its rules are tested one by one in tests/cc."""

import os
import shutil
import subprocess

import pytest


@pytest.fixture
def run(weft, tmp_path):
    """Runs a command as a build would, with a library `answer` among its dependencies."""
    links, store = tmp_path / "wrapper", tmp_path / "my store"
    for folder in (links, store):
        folder.mkdir()
    for name in ("cc", "ld"):
        (links / name).symlink_to(weft.binary.parents[1] / "libexec/weft/weft-cc")
    (store / "answer.h").write_text("int answer(void);\n")
    for folder, value in ((store, 42), (tmp_path, 13)):
        subprocess.run(
            ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "libanswer.so"],
            input=f"int answer(void) {{ return {value}; }}".encode(),
            check=True,
        )
    (tmp_path / "main.c").write_text("#include <answer.h>\nint main(void) { return answer(); }\n")
    build = {
        "PATH": f"{links}:{os.environ['PATH']}",
        "SPACK_COMPILER_WRAPPER_PATH": str(links),
        "SPACK_CC": shutil.which("gcc"),
        "SPACK_DTAGS_TO_ADD": "--disable-new-dtags",
        **{f"SPACK_STORE_{kind}_DIRS": str(store) for kind in ("INCLUDE", "LINK", "RPATH")},
    }
    return lambda *command, **env: subprocess.run(
        command, env={**build, **env}, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )


def test_a_program_gets_the_stores_library_whatever_else_is_offered(run, tmp_path):
    built = run("cc", "main.c", f"-L{tmp_path}", f"-Wl,-rpath,{tmp_path}", "-lanswer")
    assert built.returncode == 0, built.stderr
    assert run("./a.out", LD_LIBRARY_PATH=str(tmp_path)).returncode == 42


def test_the_linker_is_wrapped_too(run):
    assert run("cc", "-c", "-fPIC", "main.c").returncode == 0
    assert run("ld", "-shared", "main.o", "-lanswer", "-o", "libmain.so").returncode == 0
    assert "my store/libanswer.so" in run("ldd", "./libmain.so").stdout


def test_failures_reach_the_caller(run):
    assert "absent.c" in run("cc", "-c", "absent.c").stderr
    lost = run("cc", "main.c", SPACK_CC="/no/gcc")
    assert lost.returncode == 1
    assert lost.stderr.startswith("weft-cc: error: cannot run /no/gcc")


def test_calls_are_logged_on_request(run, tmp_path):
    run("cc", "-E", "main.c", SPACK_DEBUG="TRUE", SPACK_DEBUG_LOG_ID="app")
    assert (tmp_path / "spack-cc-app.in.log").read_text() == "[cpp] cc -E main.c\n"
    assert "my store -E main.c" in (tmp_path / "spack-cc-app.out.log").read_text()
