"""Which Python weft takes, and what it says of one that will not do."""

import os
import sys

import pytest

# The real Python, which is made to look unfit just before it runs the code that it was given.
IMPAIRED = """#!{python} -I
import sys
{impairment}
exec(sys.argv[-1])
"""
OLD = "sys.version_info = (3, 6, 8)"
NO_CTYPES = "sys.modules['_ctypes'] = None"


def program(file, text):
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)
    file.chmod(0o755)
    return str(file)


def impaired(impairment):
    return IMPAIRED.format(python=sys.executable, impairment=impairment)


@pytest.fixture
def weft(weft, make_repo):
    repo = make_repo("test")
    repo.add(
        "app",
        """
        has_code = False
        version("1.0")

        def install(self, spec, prefix):
            Executable(sys.executable)("-c", "import json", output=join_path(prefix, "ran"))
        """,
        imports="import sys",
    )
    weft.use(repo, embedded=False)
    weft.env.pop("WEFT_PYTHON", None)
    return weft


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (None, "is not a program\n"),
        (impaired(OLD), "is Python 3.6\n"),
        (impaired(NO_CTYPES), "lacks ctypes: "),
        ("#!/bin/sh\necho hello\n", "does not answer as a Python\n"),
        ("#!/bin/sh\necho no libpython >&2; exit 127\n", "does not answer as a Python: no libp"),
        ("#!/no/interpreter\n", "cannot be started: No such file"),
    ],
    ids=["absent", "old", "no-ctypes", "another-program", "broken", "cannot-start"],
)
def test_an_unfit_weft_python_is_named_with_its_fault(weft, tmp_path, text, fault):
    python = program(tmp_path / "python", text) if text else str(tmp_path / "python")
    for words in (["list"], ["spec", "app"], ["python", "-c", "pass"]):
        message = weft(*words, status=1, env={"WEFT_PYTHON": python}).stderr
        assert message.startswith(f"error: WEFT_PYTHON is {python}, which {fault}")
        assert message.endswith("hint: set it to a Python 3.9 or later, with ctypes, or unset it\n")
    assert weft("list").stdout == "app\n"
    assert weft("list", env={"WEFT_PYTHON": python}).stdout == "app\n"  # warm, so none is asked


def test_unfit_pythons_on_path_are_passed_over(weft, tmp_path):
    program(tmp_path / "a/python3", "for another machine")
    os.symlink("/bin/true", tmp_path / "a/python3.12")
    env = {"PATH": str(tmp_path / "a")}
    assert weft("list", env=env).stdout == "app\n"
    assert weft("python", "--path", env=env).stdout == "/usr/bin/python3\n"


def test_a_sites_script_is_run_each_time(weft, tmp_path):
    text = f'#!/bin/sh\necho welcome\nSITE=ours exec {sys.executable} "$@"\n'
    env = {"WEFT_PYTHON": program(tmp_path / "python", text)}
    code = "import os; print(os.environ['SITE'])"
    assert weft("python", "-c", code, env=env).stdout == "welcome\nours\n"


def test_what_a_module_sets_for_another_python_does_no_harm(weft, tmp_path):
    library = tmp_path / "other/lib/python2.7"
    (library / "site-packages").mkdir(parents=True)
    for name in ("os", "json", "encodings"):
        (library / f"{name}.py").write_text("print 'Python 2'")
    (library / "site-packages/ours.py").write_text("NAME = 'ours'")
    env = {
        "PYTHONHOME": str(tmp_path / "other"),
        "PYTHONPATH": f"{library}:{library}/site-packages",
    }
    weft("install", "app", env=env)
    code = "import ours; print(ours.NAME, weft.find()[0].name)"
    assert weft("python", "-c", code, env=env).stdout == "ours app\n"
