import pytest

from spack.url import archive_extension, substitute_version

SITE = "https://example.org/pub/"


@pytest.mark.parametrize(
    ("old", "known", "new"),
    [
        ("app-1.2.3.tar.gz", [], "app-9.9.tar.gz"),
        ("v1.2.3.zip", [], "v9.9.zip"),
        ("1.2.3/app-1.2.3.tgz", [], "9.9/app-9.9.tgz"),
        ("v1.2/app-1.2.3.tgz", [], "v1.2/app-9.9.tgz"),
        ("zip2-1.0.8.tar.bz2", [], "zip2-9.9.tar.bz2"),
        ("font-100dpi-1.0.3.tar.xz", [], "font-100dpi-9.9.tar.xz"),
        ("app_1_55_0.tar.bz2", ["1.55.0"], "app_9.9.tar.bz2"),
        ("app-2.0-rc1.tar.gz", ["2.0"], "app-9.9.tar.gz"),
        ("app_2.1-stable.orig.tar.gz", [], "app_9.9-stable.orig.tar.gz"),
        ("app-3.1-Linux-x86_64.sh", [], "app-9.9-Linux-x86_64.sh"),
        ("app-3.1-odd_label.tar.gz", ["3.1", "1"], "app-9.9-odd_label.tar.gz"),
        ("app-3.1-py3-none-any.whl", [], "app-9.9-py3-none-any.whl"),
        ("app-3.1.tar.gz/download", [], "app-9.9.tar.gz/download"),
        ("archive.tar.gz?sha=v3.1", [], "archive.tar.gz?sha=v9.9"),
        ("releases/v3.1/app.tar.gz", [], "releases/v9.9/app.tar.gz"),
        ("app-latest.tar.gz", ["latest"], "app-latest.tar.gz"),
    ],
)
def test_substitution(old, known, new):
    assert substitute_version(SITE + old, "9.9", known) == SITE + new


@pytest.mark.parametrize(
    ("file", "extension"),
    [("a-1.tar.gz", "tar.gz"), ("a.tgz?raw=1", "tgz"), ("a.zip/download", "zip"), ("a.sh", "")],
)
def test_extension(file, extension):
    assert archive_extension(SITE + file) == extension
