"""The tests that recipes bring: during `install --test`, and through `weft test`."""

import json
import signal
import textwrap
from pathlib import Path

import pytest
from fetching import installed

# `say TEXT [STATUS]` prints and exits.
SAY = '#!/bin/sh\necho "$1"\nexit "${2:-0}"\n'
FILES = {"say": SAY, "examples/hello.c": '#include <stdio.h>\nint main() { puts("hello"); }\n'}
INSTALL = """
def install(self, spec, prefix):
    mkdirp(prefix.bin)
    install("say", prefix.bin)
"""


@pytest.fixture
def add(repo, tarball):
    """add(name, body) writes a recipe that installs bin/say."""
    url, digest = tarball("source", FILES)

    def write(name, body=""):
        head = f'version("1.0", url="{url}", sha256="{digest}")' + INSTALL
        return repo.add(name, head + textwrap.dedent(body), imports="import os")

    return write


def parts(result):
    """Each part's name and status, in the order in which they ended."""
    lines = (line.split(": ") for line in result.stderr.splitlines() if "::" in line)
    return [f"{name.split('::')[1]} {status.strip()}" for status, name, *_ in lines]


def verdicts(result):
    rows = (line.split() for line in result.stdout.splitlines() if "-1.0-" in line)
    return {row[0].split("-")[0]: row[1] for row in rows}


def run(weft, *words, **options):
    return weft("test", "run", *words, **options)


@pytest.mark.parametrize("scope, tested", [(None, []), ("root", ["app"]), ("all", ["app", "lib"])])
def test_install_tests_whom_it_is_told_to(weft, repo, add, tarball, scope, tested):
    makefile = "all:\ncheck:\n\tsay checked > checked\ninstall:\n\tcp * $(TO)\n"
    makefile += "installcheck:\n\ttouch $(TO)/installchecked\n"
    url, digest = tarball("project", {"Makefile": "TO = $(error)\n" + makefile})
    add("tool")
    for name, needs in (("lib", ""), ("app", 'depends_on("lib")')):
        body = f"""
            version("1.0", url="{url}", sha256="{digest}")
            depends_on("tool", type="test")
            {needs}
            def edit(self, spec, prefix):
                filter_file("^TO = .*", "TO = " + prefix, "Makefile")

            @run_after("install")
            @on_package_attributes(run_tests=True)
            def hook(self):
                touch(self.prefix.hooked)
        """
        imports = "from spack_repo.builtin.build_systems.makefile import MakefilePackage"
        repo.add(name, body, "MakefilePackage", imports)
    weft("install", *([f"--test={scope}"] if scope else []), "app")
    for name in ("app", "lib"):
        marks = {file.name for file in installed(weft, name).glob("[chi]*")}
        assert marks == ({"checked", "installchecked", "hooked"} if name in tested else set())
    assert ("tool" in weft("find").stdout) == bool(scope)


@pytest.mark.parametrize(
    "statement",
    [
        'self.run_test(self.prefix.bin.say, "a", expected="b")',
        'with test_part(self, "test_a", "a"): check_outputs("b", "a")',
    ],
)
def test_a_part_that_fails_in_a_hook_fails_the_install(weft, add, statement):
    hook = '@run_after("install")\n@on_package_attributes(run_tests=True)\ndef hook(self):\n'
    recipe = add("app", f"{hook}    {statement}")
    message = weft("install", "--test", "root", "app", status=1).stderr
    assert "expected 'b'" in message and f"{recipe}:12" in message
    weft("install", "app")
    assert "installed already" in weft("install", "--test", "root", "app").stderr


def test_parts_nest_and_a_failure_does_not_stop_the_rest(weft, add):
    recipe = add(
        "app",
        """
        def test_a(self):
            with test_part(self, "test_a_bad", "fails"):
                which("say")("no", "3")
            with test_part(self, "test_a_good", "passes", work_dir="made"):
                assert os.getcwd() == self.test_suite.test_dir_for_spec(self.spec).made

        def test_b(self):
            with test_part(self, "test_b_only", "is skipped"):
                raise SkipTest("not here")

        def test_c(self):
            assert self.run_tests

        def test_helper(self, argument):
            raise AssertionError
        """,
    )
    weft("install", "app")
    result = run(weft, "app", status=1)
    assert parts(result) == [
        *("test_a_bad FAILED", "test_a_good PASSED", "test_a FAILED"),
        *("test_b_only SKIPPED", "test_b SKIPPED", "test_c PASSED"),
    ]
    assert "say exited with status 3" in result.stderr and f"{recipe}:12" in result.stderr
    assert " 1 failed of 1 spec " in result.stdout
    log = Path(result.stderr.split()[-1])
    assert "\nno\n" in log.read_text() and any(log.parent.glob("app-*/made"))
    assert parts(run(weft, "--fail-fast", status=1)) == ["test_a_bad FAILED", "test_a FAILED"]


def test_run_test_with_each_of_its_arguments(weft, add):
    add(
        "app",
        """
        @run_after("install")
        def keep(self):
            self.cache_extra_test_sources(["say"])

        def test(self):
            assert self.run_test("say", ["a b"], ["^a", "b$"], installed=True, purpose="all")
            assert self.run_test("say", ["a", "2"], "a", status=[1, 2])
            assert self.run_test("./say", "a b", "a b", work_dir=self.install_test_root)
            assert not self.run_test("absent", skip_missing=True)
            assert not self.run_test("absent")
            assert not self.run_test("true", installed=True)
            assert not self.run_test("true", status=1)
            assert not self.run_test("say", ["a", "2"], status=1)
            assert not self.run_test("say", ["a", "2"], "b", status=2)
        """,
    )
    weft("install", "app")
    result = run(weft, status=1)
    statuses = [part.split()[1] for part in parts(result)]
    assert statuses == ["PASSED"] * 3 + ["SKIPPED"] + ["FAILED"] * 6
    assert "AssertionError" not in result.stderr


def test_kept_sources_are_compiled_in_a_copy(weft, add):
    recipe = add(
        "app",
        """
        depends_on("c", type="build")
        test_requires_compiler = True

        @run_after("install")
        def keep(self):
            cache_extra_test_sources(self, "examples")

        def test_hello(self):
            expected = get_escaped_text_output(self.test_suite.current_test_data_dir.expected)
            with working_dir(self.test_suite.current_test_cache_dir.examples):
                which(os.environ["CC"])("hello.c", "-o", "hello")
                check_outputs(expected, which("hello")(output=str))
        """,
    )
    (recipe.parent / "test").mkdir()
    (recipe.parent / "test/expected").write_text("hello\n")
    weft("install", "app")
    assert verdicts(run(weft, "app")) == {"app": "PASSED"}
    assert not any(weft.home.glob("**/hello"))
    run(weft, "--keep-stage", "app")
    assert len(list(weft.home.glob("test/*/app-*/cache/app/examples/hello"))) == 1


def test_the_environment_is_that_of_load_with_test_dependencies(weft, add):
    for name in ("runtime", "checker", "builder"):
        add(name, f'def setup_run_environment(self, env): env.append_path("SEEN", "{name}")')
    add(
        "app",
        """
        depends_on("runtime", type="run")
        depends_on("checker", type="test")
        depends_on("builder", type="build")

        def test_environment(self):
            print("saw", *sorted(os.environ["SEEN"].split(":")), os.getenv("CFLAGS"))
        """,
    )
    weft("install", "--test=root", "app")
    weft("uninstall", "-y", "builder")
    weft.env["CFLAGS"] = "-g"
    assert "saw checker runtime None" in run(weft, "-v", "app").stderr
    assert "saw checker runtime -g" in run(weft, "-v", "--dirty", "app").stderr


def test_a_virtuals_tests_run_on_its_provider_even_if_external(weft, repo, add, tmp_path):
    body = """
        virtual = True

        def test_speaks(self):
            with open(self.test_suite.current_test_data_dir.word) as file:
                check_outputs("hi", which(self.prefix.bin.say)(file.read(), output=str))
    """
    data = repo.add("speaker", body).parent / "test"
    data.mkdir()
    (data / "word").write_text("hi")
    add("app", 'provides("speaker")')
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/say").write_text(SAY)
    (tmp_path / "bin/say").chmod(0o755)
    externals = [{"spec": "app@1.0", "prefix": str(tmp_path)}]
    weft.configure("packages", {"app": {"externals": externals, "buildable": False}})
    weft("install", "app")
    assert verdicts(run(weft)) == {"app": "SKIPPED"}
    assert parts(run(weft, "--externals")) == ["test_speaks PASSED"]


@pytest.fixture
def three(weft, add):
    add("bad", 'tags = ["odd"]\ndef test_it(self): print("the reason"); assert False')
    add("good", 'depends_on("plain")\ndef test_it(self): pass')
    add("plain")
    weft("install", "bad", "good")


def test_choosing_what_to_test(weft, add, three):
    add("other", "def test(self): pass")
    assert verdicts(run(weft, "-x", status=1)) == {"bad": "FAILED", "good": "PASSED"}
    assert verdicts(run(weft, "--fail-first", status=1)) == {"bad": "FAILED"}
    assert "other" in run(weft, "other", status=1).stderr
    listing = weft("test", "list").stdout
    assert "bad" in listing and "good" in listing and "plain" not in listing
    assert {"bad", "good", "other"} <= set(weft("test", "list", "--all").stdout.split())
    assert weft("test", "list", "--all", "odd").stdout.split() == ["bad"]


def test_results_are_kept_until_they_are_removed(weft, three):
    everything = {"bad": "FAILED", "good": "PASSED", "plain": "NO_TESTS"}
    assert verdicts(run(weft, "--alias", "Nightly", status=1)) == everything
    assert "exists already" in run(weft, "--alias", "Nightly", status=1).stderr
    run(weft, "--alias", "good", "good")
    weft("uninstall", "-y", "--all")

    def results(*words):
        return weft("test", "results", *words)

    assert verdicts(results("Nightly")) == everything
    assert verdicts(results("Nightly", "--", "good")) == {"good": "PASSED"}
    assert verdicts(results("-f")) == {"bad": "FAILED"}
    assert "the reason" in results("-l").stdout and "the reason" not in results().stdout
    assert weft("test", "find", "night").stdout.split() == ["Nightly"]
    assert weft("test", "status", "good").stdout == "Test suite good completed\n"
    assert "no test suite typo" in weft("test", "results", "typo", status=1).stderr

    assert "-y" in weft("test", "remove", status=1).stderr
    weft("test", "remove", "-y", "Nightly")
    assert weft("test", "find").stdout.split() == ["good"]


def test_results_of_a_newer_format_are_left_alone(weft, three, tmp_path):
    weft.configure("config", {"test_stage": str(tmp_path / "results")})
    run(weft, "good")
    (file,) = tmp_path.glob("results/*/suite.json")
    file.write_text(newer := json.dumps({**json.loads(file.read_text()), "version": 2}))
    assert "has format 2" in run(weft, "good", status=1).stderr
    assert "has format 2" in weft("test", "remove", "-y").stderr
    assert file.read_text() == newer


def test_a_test_that_hangs_or_dies(weft, add):
    add("hangs", 'def test_it(self): which("sh")("-c", "echo pid $$; exec sleep 600")')
    add("dies", "def test_it(self): os.kill(os.getpid(), 9)")
    weft("install", "hangs", "dies")
    assert "signal 9" in run(weft, "dies", status=1).stderr
    assert "did not end within 1 s" in run(weft, "--timeout", "1", "hangs", status=1).stderr

    with weft.start("test", "run", "-v", "--alias", "long", "hangs") as running:
        pid = next(line for line in running.stderr if line.startswith("pid")).split()[1]
        assert "long is running" in weft("test", "status", "long").stdout
        assert "long is running" in weft("test", "remove", "-y", "long", status=1).stderr
        running.send_signal(signal.SIGTERM)
        assert running.wait() == -signal.SIGTERM
    assert not Path("/proc", pid).exists()
    assert "long was interrupted" in weft("test", "status", "long").stdout


def test_in_a_modern_recipe_both_styles_run(weft, add):
    add("app", "def test(self): pass\ndef test_it(self): pass")
    weft("install", "app")
    assert parts(run(weft, "app")) == ["test PASSED", "test_it PASSED"]
