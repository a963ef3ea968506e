"""What weft-source makes of an archive."""

import gzip
import io
import os
import tarfile
import zipfile

import pytest
from fetching import SourceProgram, sha256, tar


@pytest.fixture
def fetch(weft, tmp_path):
    return SourceProgram(weft, tmp_path)


@pytest.fixture
def unpack(fetch, tmp_path):
    def run(data, name="app.tar.gz", **fields):
        (tmp_path / name).write_bytes(data)
        return fetch(sha256(data), (tmp_path / name).as_uri(), offline=True, **fields)

    return run


def zipped(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in entries.items():
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.mark.parametrize("extension", ["tar.", "tar.gz", "tar.bz2", "tar.xz", "zip"])
def test_formats(fetch, unpack, extension):
    entries = {"app/src/café.c": "int"}
    data = zipped(entries) if extension == "zip" else tar(entries, extension[4:])
    unpack(data, "app." + extension.rstrip("."))
    assert fetch.staged() == {"src/café.c": "int"}


@pytest.mark.parametrize(
    "names, fields, expected",
    [
        (["./app/a", "./app/.hidden", "._app"], {}, ["a", ".hidden"]),
        (["app/a", "README"], {}, ["app/a", "README"]),
        (["only"], {}, ["only"]),
        (["app/a"], {"strip": False}, ["app/a"]),
    ],
)
def test_only_a_single_top_folder_is_stripped(fetch, unpack, names, fields, expected):
    unpack(tar({"left/over": ""}))
    unpack(tar(dict.fromkeys(names, "")), **fields)
    assert set(fetch.staged()) == set(expected)
    assert os.listdir(fetch.stage.parent) == ["src"]


def test_single_files(fetch, unpack):
    unpack(b"as it is", "install.tar.gz", expand=False)
    assert fetch.staged() == {"install.tar.gz": "as it is"}
    unpack(gzip.compress(b"a diff"), "fix.patch.gz")
    assert fetch.staged() == {"fix.patch": "a diff"}


def test_times_links_and_modes_are_kept_but_not_privileges(fetch, unpack):
    entries = {
        "app": {"type": tarfile.DIRTYPE, "mode": 0o555},
        "app/configure": {"text": "#!", "mode": 0o4755, "mtime": 1000, "uid": 4242},
        "app/soft": {"type": tarfile.SYMTYPE, "linkname": "configure"},
        "app/hard": {"type": tarfile.LNKTYPE, "linkname": "app/configure"},
        "app/pipe": {"type": tarfile.FIFOTYPE},
    }
    unpack(tar(entries))
    status = (fetch.stage / "configure").stat()
    assert (status.st_mode & 0o7700, status.st_mtime, status.st_uid) == (0o700, 1000, os.getuid())
    assert status.st_nlink == 2 and os.readlink(fetch.stage / "soft") == "configure"
    assert sorted(os.listdir(fetch.stage)) == ["configure", "hard", "soft"]
    assert fetch.stage.stat().st_mode & 0o200


@pytest.mark.parametrize("way", ["parent", "absolute", "soft link", "hard link"])
def test_nothing_is_written_outside(fetch, unpack, tmp_path, way):
    neighbour = tmp_path / "neighbour"
    neighbour.write_text("untouched")
    entries = {
        "parent": {"../../neighbour": "x"},
        "absolute": {str(neighbour): "x"},
        "soft link": {"up": {"type": tarfile.SYMTYPE, "linkname": "../.."}, "up/neighbour": "x"},
        "hard link": {"same": {"type": tarfile.LNKTYPE, "linkname": "../../neighbour"}},
    }[way]
    assert "cannot unpack app-1.0" in unpack(tar(entries))["failure"]["message"]
    assert neighbour.read_text() == "untouched" and neighbour.stat().st_nlink == 1
    assert os.listdir(fetch.stage.parent) == []


@pytest.mark.parametrize("data", [b"", b"<html>", tar({"a": "x" * 9000}, "")[:5000]], ids=len)
def test_a_broken_archive_leaves_no_folder(fetch, unpack, data):
    failure = unpack(data)["failure"]
    assert "cannot unpack" in failure["message"] and not failure["unavailable"]
    assert os.listdir(fetch.stage.parent) == []
