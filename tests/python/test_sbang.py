import shutil
import subprocess
import tempfile

import pytest

from spack import settings
from spack.hooks.sbang import filter_shebang


@pytest.fixture(autouse=True)
def store(monkeypatch):
    with tempfile.TemporaryDirectory() as short_path:
        monkeypatch.setattr(settings, "store", short_path)
        yield


def script(folder, interpreter, body):
    path = folder / "script"
    path.write_text(f"#!{interpreter}\n{body}\n")
    path.chmod(0o555)
    return path


@pytest.mark.parametrize(
    ("language", "body"), [("sh", 'echo "$1|$2"'), ("perl", 'print "$ARGV[0]|$ARGV[1]\\n";')]
)
def test_a_script_runs_though_its_interpreter_is_too_deep_for_the_kernel(tmp_path, language, body):
    interpreter = tmp_path / ("a" * 200) / ("b" * 200) / language
    interpreter.parent.mkdir(parents=True)
    interpreter.symlink_to(shutil.which(language))
    path = script(tmp_path, interpreter, body)

    assert filter_shebang(str(path))
    assert not filter_shebang(str(path))

    assert subprocess.check_output([path, "a b", "*"], text=True, timeout=20) == "a b|*\n"
    assert path.read_text().count("sbang\n") == 1
    assert path.stat().st_mode & 0o777 == 0o555


def test_a_short_line_is_left_alone(tmp_path):
    path = script(tmp_path, "/bin/sh", "true")
    assert not filter_shebang(str(path))
    assert path.read_text() == "#!/bin/sh\ntrue\n"
