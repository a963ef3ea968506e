"""What Tab offers, and what it then does to the line in each real shell."""

import pytest
from terminal import Terminal

BUILD = """
    has_code = False
    def install(self, spec, prefix): touch(prefix.done)
"""
SOLVER = """
    version("2.10")
    version("2.9")
    version("1.0", deprecated=True)
    variant("shared", default=True, description="Build\\n  shared libraries")
    variant("static", default=False)
    variant("fabrics", default="tcp", values=("tcp", "ucx", "a b", "$(id)"), multi=True)
    depends_on("matrix")
"""


@pytest.fixture(scope="module")
def weft(site):
    weft, repo = site
    weft.use(repo, embedded=False)
    repo.add("solver", SOLVER + BUILD)
    repo.add("matrix", '    version("3.1")\n    variant("dense", default=True)' + BUILD)
    repo.add("mesh", 'version("7")\nprovides("grid")')
    repo.add("fortran-one", 'tags = ["compiler"]')
    weft("install", "solver@2.9")
    weft("env", "create", "nightly")
    weft("mirror", "add", "depot", weft.home)
    (weft.home / "pkg.json").touch()
    return weft


def offered(weft, line):
    paths, *lines = weft("complete", "--", *line.split(" ")).stdout.splitlines()
    return " ".join(each.split("\t")[0] for each in lines), paths


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("unins", "uninstall"),
        ("-q --color never module l", "lmod"),
        ("help env ac", "activate"),
        ("--color ", "always never auto"),
        ("--color=n", "--color=never"),
        ("env rm --ye", "--yes-to-all"),
        ("install -j 4 m", "matrix mesh"),
        ("install -j ", ""),
        ("config add conc", "concretizer:"),
        ("config add config:install_tree:r", "config:install_tree:root:"),
        ("-c mirrors:d", "mirrors:depot:"),
        ("config add concretizer:unify:x:", ""),
        ("spec g", "grid"),
        ("spec solver@", "solver@2.10 solver@2.9 solver@1.0"),
        ("spec test.solver @=2.1", "@=2.10"),
        ("spec solver@1.0:2.1", "solver@1.0:2.10"),
        ("spec solver+s", "solver+shared solver+static"),
        ("spec solver@2.9+shared~st", "solver@2.9+shared~static"),
        ("spec solver ", "fabrics="),
        ("spec solver f", "fabrics= fortran-one"),
        ("spec solver fabrics=", "fabrics=tcp fabrics=ucx"),
        ("spec solver fabrics=tcp,u", "fabrics=tcp,ucx"),
        ("spec solver fabrics=tcp +sh", "+shared"),
        ("spec solver ^ma", "^matrix"),
        ("spec solver ^matrix+", "^matrix+dense"),
        ("spec solver ^matrix @", "@3.1"),
        ("spec solver %", "%fortran-one"),
        ("spec nothing+", ""),
        ("spec +", ""),
        ("uninstall m", "matrix"),
        ("load solver@", "solver@2.9"),
        ("providers ", "grid"),
        ("config get pack", "packages"),
        ("config --scope u", "user"),
        ("why solver matrix+", "matrix+dense"),
        ("shell-init ba", "bash"),
        ("install -yj4 me", "mesh"),
        ("install -yj me", ""),
        ("nonsense ", ""),
    ],
)
def test_candidates(weft, line, expected):
    assert offered(weft, line) == (expected, "none")


def test_paths_are_left_to_the_shell(weft):
    assert offered(weft, "-e ") == ("nightly", "folders")
    assert offered(weft, "buildcache push d") == ("depot", "folders")
    assert offered(weft, "install -f ") == ("", "files")


def test_a_hash_and_a_description_come_with_their_meaning(weft):
    short = weft("find", "--format", "{hash:7}", "matrix").stdout.strip()
    assert f"/{short}\tmatrix@3.1\n" in weft("complete", "--", "load", "/").stdout
    found = weft("complete", "--", "spec", "solver+sh").stdout
    assert found == "none\nsolver+shared\tBuild shared libraries\n"


def test_a_scope_on_the_line_is_obeyed(weft, make_repo, tmp_path):
    other = make_repo("other")
    other.add("zebra")
    (tmp_path / "repos.yaml").write_text(f"repos: {{other: {other.root}}}")
    weft("-C", tmp_path, "list")
    assert offered(weft, f"-C {tmp_path} spec z")[0] == "zebra"
    assert offered(weft, "spec z")[0] == ""
    found = weft("complete", "--", "-C", "~/", "spec", "z", env={"HOME": str(tmp_path)})
    assert found.stdout == "none\nzebra\n"


SHELLS = {
    "bash": (
        ["bash", "--norc", "-i"],
        'eval "$({} shell-init bash)"; weft() {{ echo "$*" >> $LOG; }}',
    ),
    "zsh": (
        ["zsh", "-f", "-i"],
        'autoload compinit; compinit -D -u; eval "$({} shell-init zsh)"; '
        'weft() {{ echo "$*" >> $LOG; }}',
    ),
    "fish": (
        ["fish", "-N", "-i"],
        '{} shell-init fish | source; function weft; echo "$argv" >> $LOG; end',
    ),
}
TYPED = {
    "unins\tma\t": "uninstall matrix",
    "spec solver@2.1\t^mat\t": "spec solver@2.10 ^matrix",
    "spec solver@1.0:2.1\t": "spec solver@1.0:2.10",
    "spec solver+sh\tfab\tu\t": "spec solver+shared fabrics=ucx",
    "spec solver+shared~st\t%f\t": "spec solver+shared~static %fortran-one",
    "spec 'solver +shared ^mat\t": "spec solver +shared ^matrix",
    "spec solver \\^mat\t": "spec solver ^matrix",
    "config add confi\tinst\tr\t/opt": "config add config:install_tree:root:/opt",
    "-e nig\tinstall -f pk\t": "-e nightly install -f pkg.json",
}


@pytest.mark.parametrize("name", SHELLS)
def test_tab_in_a_real_shell(weft, name, tmp_path):
    argv, start = SHELLS[name]
    log = tmp_path / "log"
    log.touch()
    env = {**weft.env, "LOG": str(log), "HOME": str(tmp_path), "TERM": "xterm"}
    with Terminal(argv, env, weft.home) as shell:
        shell.type(start.format(weft.binary) + "; weft ready\n")
        for count, keys in enumerate([*TYPED, "done"], 1):
            shell.read(lambda: log.read_text().count("\n") == count)  # noqa: B023
            shell.type(f"weft {keys}\n")
    assert log.read_text().splitlines()[1 : len(TYPED) + 1] == list(TYPED.values())
