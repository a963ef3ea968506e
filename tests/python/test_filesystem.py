"""The file helpers, as a recipe calls them."""

import os
import stat
from pathlib import Path

import pytest

from spack.util import filesystem as fs
from spack.util.link_tree import LinkTree, MergeConflictError


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names, text=""):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def relative(paths):
    return [os.path.relpath(path) for path in paths]


@pytest.mark.parametrize(
    "before, regex, repl, options, after",
    [
        (b"CC=gcc\r\nX=\xff gcc", "^CC=gcc", "CC=cc", {}, b"CC=cc\r\nX=\xff gcc"),
        (b"a=b\n", r"(\w)=(\w)", r"\2=\1", {}, b"b=a\n"),
        (b"x\n", "x", r"\$(CC) \n \\t", {}, b"\\$(CC) \\n \\t\n"),
        (b"a.c abc\n", "a.c", "-", {"string": True}, b"- abc\n"),
        (b"a\nb\n", "a\nb", "-", {}, b"a\nb\n"),
        (b"ab\n", "a", lambda match: match[0].upper(), {}, b"Ab\n"),
        (
            b"x\n x1 \nx\nx2\nx\n",
            "x",
            "y",
            {"start_at": "x1", "stop_at": "x2"},
            b"x\n x1 \ny\nx2\nx\n",
        ),
        (b"x\n", "x", "y", {"start_at": "absent"}, b"x\n"),
    ],
)
def test_filter_file(before, regex, repl, options, after):
    Path("file").write_bytes(before)
    fs.filter_file(regex, repl, "file", **options)
    assert Path("file").read_bytes() == after


def test_filter_file_keeps_links_and_modes():
    make("real", text="old")
    os.chmod("real", 0o555)
    os.symlink("real", "link")
    fs.FileFilter("link", "absent").filter("old", "new", ignore_absent=True)
    assert (Path("real").read_text(), mode("real"), os.path.islink("link")) == ("new", 0o555, True)


def test_a_failed_filter_loses_nothing():
    make("file", text="a\nb\n")
    with pytest.raises(KeyError):
        fs.filter_file(r"\w", lambda match: {"a": "A"}[match[0]], "file")
    assert Path("file").read_text() == "a\nb\n"


def test_change_sed_delimiter():
    make("script", text="s@a@b@g\nsed 's@/x@$y@' -e \"s@c@d@p\" me@host\n")
    fs.change_sed_delimiter("@", ";", "script")
    assert Path("script").read_text() == "s;a;b;g\nsed 's;/x;$y;g' -e \"s;c;d;g\" me@host\n"


def test_install_normalises_modes():
    make("tool.sh", "data.sh")
    os.chmod("tool.sh", 0o700)
    os.chmod("data.sh", 0o600)
    with pytest.raises(ValueError):
        fs.install("*.sh", "bin")
    with pytest.raises(OSError):
        fs.install("*.py", "bin")
    fs.mkdirp("bin")
    fs.install("*.sh", "bin")
    fs.copy("data.sh", "copy")
    assert [mode(path) for path in ("bin/tool.sh", "bin/data.sh", "copy")] == [0o744, 0o644, 0o600]


def test_install_tree_keeps_links_inside_the_copy():
    make("src/lib/libz.so.1", "src/tests/big", "dest/kept")
    os.symlink("libz.so.1", "src/lib/libz.so")
    os.symlink(os.path.abspath("src/lib"), "src/lib64")
    os.symlink("tests/big", "src/big")
    fs.install_tree("src", "dest", ignore=lambda path: path == "tests")
    assert sorted(os.listdir("dest")) == ["kept", "lib", "lib64"]
    assert os.readlink("dest/lib/libz.so") == "libz.so.1"
    assert os.readlink("dest/lib64") == os.path.abspath("dest/lib")

    fs.copy_tree("src", "flat", symlinks=False)
    assert os.path.isfile("flat/lib64/libz.so") and not os.path.islink("flat/lib64")
    with pytest.raises(ValueError):
        fs.copy_tree("src", "src/lib/again")


def test_find_orders_by_pattern_and_survives_loops():
    make("b.h", "a.h", "x/c.c", "x/y/d.h")
    os.symlink("..", "x/up")
    os.symlink("self", "self")
    assert relative(fs.find(".", ["*.c", "*.h"])) == ["x/c.c", "a.h", "b.h", "x/y/d.h"]
    assert relative(fs.find(".", "*.h", recursive=False)) == ["a.h", "b.h"]
    assert relative(fs.find(".", "[cd].*", max_depth=1)) == ["x/c.c"]
    assert relative(fs.find(["absent", "."], "y/*.h")) == ["x/y/d.h"]
    assert relative([fs.find_first(".", ["d.h", "c.c"])]) == ["x/c.c"]
    assert fs.find_first(".", "none") is None


def test_libraries_and_their_flags(tmp_path):
    make("lib/libz.so", "lib/libz.a", "lib/plugins/libz.so", "opt/libm.so")
    found = fs.find_libraries("libz", ".", recursive=True) + fs.find_libraries(
        "libm", ".", True, True
    )
    assert found.ld_flags == f"-L{tmp_path}/lib -L{tmp_path}/opt -lz -lm"
    assert not fs.find_libraries("libz", ".")
    assert fs.find_all_libraries("lib").basenames == ["libz.so", "libz.a"]
    assert found[1:] == fs.LibraryList(f"{tmp_path}/opt/libm.so")
    assert fs.LibraryList(["/libz.so.1.2", "/liba.so.a", "/libz.a"]).names == ["z", "a"]
    assert "libc.so" in fs.find_system_libraries("libc").basenames


def test_headers_and_their_flags():
    make("include/boost/any.hpp", "include/any.txt")
    assert fs.find_all_headers(".").names == ["any"]
    headers = fs.HeaderList(["/p/include/boost/any.hpp", "/p/include/z.h", "/q/includes/x.h"])
    headers.add_macro("-DX")
    assert headers.cpp_flags == "-I/p/include -I/q/includes -DX"
    headers.directories = "/other/"
    assert headers.include_flags == "-I/other"


def test_folders(tmp_path):
    fs.mkdirp("a/b", mode=0o750)
    fs.mkdirp("a/c/d", mode=0o700, default_perms="parents")
    assert [mode(path) for path in ("a", "a/b", "a/c", "a/c/d")] == [0o750, 0o750, 0o750, 0o700]
    with pytest.raises(FileExistsError), fs.working_dir("new", create=True):
        fs.touch("file")
        fs.mkdirp("file")
    assert os.getcwd() == str(tmp_path) and os.path.isfile("new/file")
    assert fs.ancestor("a/c/d", 2) == fs.join_path(tmp_path, "a")
    assert fs.path_contains_subdirectory("a/b", "a") and not fs.path_contains_subdirectory(
        "ab", "a"
    )


def test_edits_can_be_hidden_from_make():
    make("configure", text="#!")
    os.chmod("configure", 0o640)
    os.utime("configure", (5, 5))
    with fs.keep_modification_time("configure", "absent"):
        fs.touch("configure")
        assert os.path.getmtime("configure") != 5
    fs.set_executable("configure")
    assert (os.path.getmtime("configure"), mode("configure")) == (5, 0o750)
    assert fs.is_exe("configure") and fs.has_shebang("configure") and not fs.has_shebang(".")


def test_removing():
    make("a/b/file", "outside/file")
    with pytest.raises(RuntimeError), fs.safe_remove("a/b/*", "a"):
        assert not os.path.exists("a")
        raise RuntimeError
    assert os.path.exists("a/b/file")

    fs.force_symlink("nowhere", "a/link")
    fs.force_symlink("../outside", "a/link")
    fs.remove_directory_contents("a")
    assert os.listdir("a") == [] and os.path.exists("outside/file")
    os.symlink("outside", "link")
    fs.remove_linked_tree("link")
    assert os.listdir() == ["a"]


def test_a_link_tree_merges_all_or_nothing_and_comes_apart():
    make("one/bin/a", "one/share/doc", "two/bin/a", "two/bin/0", "view/mine")
    os.mkdir("view/share")
    one = LinkTree(os.path.abspath("one"))
    one.merge("view", relative=True)
    assert os.readlink("view/bin/a") == "../../one/bin/a"
    with pytest.raises(MergeConflictError):
        LinkTree(os.path.abspath("two")).merge("view")
    assert os.listdir("view/bin") == ["a"]
    one.unmerge("view")
    assert sorted(os.listdir("view")) == ["mine", "share"] and os.listdir("view/share") == []
