"""The packager's loop on a recipe that exists: stages, partial builds, rebuilds and errors."""

import contextlib
import hashlib
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

CMAKE = "from spack_repo.builtin.build_systems.cmake import CMakePackage"
PROJECT = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.10)
        project(app C)
        add_executable(app main.c word.c)
        install(TARGETS app DESTINATION bin)
    """.replace("        ", ""),
    "main.c": "#include <stdio.h>\nconst char *word(void);\nint main(void) { puts(word()); }\n",
    "word.c": 'const char *word(void) { return "first"; }\n',
}
# What its build does is set by the environment, which leaves the hash alone.
STEERED = """
    has_code = False
    version("1.0")
    phases = ("configure", "build", "install")

    def configure(self, spec, prefix):
        touch("configured")

    def build(self, spec, prefix):
        touch("built")

    def install(self, spec, prefix):
        with open(prefix.word, "w") as file:
            file.write(os.environ.get("WORD", "old") + os.environ.get("CFLAGS", ""))
        which("sh")("-c", os.environ.get("THEN", "true"))
"""
PATCH = "--- a/text\n+++ b/text\n@@ -1 +1 @@\n-plain\n+patched\n"


def where(weft, *args):
    return Path(weft("location", *args).stdout.strip())


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def hanging(weft, *args, **options):
    """Starts weft, and returns once its build is in the middle of installing."""
    mark = weft.home / "hangs"
    env = {**weft.env, "WORD": "new", "THEN": f"touch {mark}; sleep 300"}
    process = weft.start(*args, env=env, **options)
    wait_for(mark.exists)
    return process


@pytest.fixture
def steered(repo):
    return repo.add("steered", STEERED, imports="import os")


@pytest.fixture
def patched(repo, tarball):
    url, digest = tarball("patched-1.0", {"text": "plain\n"})
    body = f"""
        version("1.0", sha256="{digest}", url="{url}")
        patch("fix.patch")

        def install(self, spec, prefix):
            install_tree(".", prefix)
    """
    recipe = repo.add("patched", body)
    recipe.with_name("fix.patch").write_text(PATCH)
    return recipe


def test_until_keeps_the_stage_and_installs_nothing(weft, steered):
    assert "stopped after configure" in weft("install", "--until", "configure", "steered").stderr
    assert os.listdir(where(weft, "-c", "steered")) == ["configured"]
    weft("find", "steered", status=1)
    assert not list(weft.home.glob("**/linux-*/steered-*"))
    refused = weft("install", "-u", "cmake", "steered", status=1)
    assert "no phase 'cmake', only configure, build, install" in refused.stderr
    weft("install", "-u", "install", "steered")
    weft("find", "steered")


def test_keep_prefix_and_dirty(weft, steered):
    weft(
        "install",
        "--keep-prefix",
        "--dirty",
        "steered",
        env={"THEN": "false", "CFLAGS": "-g"},
        status=1,
    )
    (word,) = weft.home.glob("**/steered-*/word")
    assert word.read_text() == "old-g"
    weft("find", "steered", status=1)
    weft("install", "steered", env={"CFLAGS": "-g"})
    assert word.read_text() == "old"


@pytest.mark.parametrize("projections", [{}, {"all": "{name}/{version}"}])
def test_overwrite_replaces_only_with_a_success(weft, steered, projections):
    weft.configure("config", {"install_tree": {"projections": projections}})
    weft("install", "steered")
    prefix = where(weft, "-i", "steered")
    assert "add -y" in weft("install", "--overwrite", "steered", status=1).stderr
    weft("install", "-y", "--overwrite", "steered", env={"WORD": "bad", "THEN": "false"}, status=1)
    assert (prefix / "word").read_text() == "old"
    weft("install", "-y", "--overwrite", "steered", env={"WORD": "new"})
    assert (prefix / "word").read_text() == "new"
    assert list(prefix.parent.iterdir()) == [prefix]
    weft("reindex")
    assert where(weft, "-i", "steered") == prefix


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_old_install_outlives_a_killed_overwrite(weft, steered, number):
    weft("install", "steered")
    prefix = where(weft, "-i", "steered")
    process = hanging(weft, "install", "-y", "--overwrite", "steered", start_new_session=True)
    assert (prefix / "word").read_text() == "new"
    weft("uninstall", "-y", "steered", status=1)
    os.killpg(process.pid, number)
    process.communicate()  # ends when no process of weft's holds the pipes
    assert (prefix / "word").read_text() == "old"
    assert where(weft, "-i", "steered") == prefix


def test_the_next_install_undoes_an_overwrite_that_died_whole(weft, steered):
    weft("install", "steered")
    prefix = where(weft, "-i", "steered")
    process = hanging(weft, "install", "-y", "--overwrite", "steered")
    for child in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
        with contextlib.suppress(FileNotFoundError):
            if Path(f"/proc/{child}/comm").read_text() == "prefix-keeper\n":
                os.kill(int(child), signal.SIGKILL)
    process.kill()
    process.communicate()
    assert (prefix / "word").read_text() == "new"
    assert "put back steered" in weft("install", "steered", env={"THEN": "false"}).stderr
    assert (prefix / "word").read_text() == "old"


def test_stage_then_patch_then_install_with_edits(weft, patched):
    weft("stage", "patched")
    source = where(weft, "-c", "patched")
    assert (source / "text").read_text() == "plain\n"
    (source / "mine").touch()
    for _ in range(2):
        weft("patch", "patched")
        assert (source / "text").read_text() == "patched\n"
    weft("install", "--dont-restage", "--keep-stage", "patched")
    prefix = where(weft, "-i", "patched")
    assert (prefix / "mine").exists()
    weft("install", "-y", "--overwrite", "patched")
    assert not (prefix / "mine").exists()
    assert (prefix / "text").read_text() == "patched\n"


def test_patch_gives_a_recipe_its_archive(weft, repo, tarball):
    url, digest = tarball("app-1.0", {"text": ""})
    body = f"""
        version("1.0", sha256="{digest}", url="{url}")
        def patch(self): copy(self.stage.archive_file, ".")
    """
    repo.add("app", body)
    weft("patch", "app")
    copy = where(weft, "-c", "app") / "app-1.0.tar.gz"
    assert hashlib.sha256(copy.read_bytes()).hexdigest() == digest


def test_a_stage_in_which_a_patch_failed_is_unpacked_again(weft, patched):
    weft("stage", "patched")
    text = where(weft, "-c", "patched") / "text"
    text.write_text("other\n")
    assert "does not apply" in weft("patch", "patched", status=1).stderr
    weft("patch", "patched")
    assert text.read_text() == "patched\n"


def test_a_virtual_names_the_stages_of_its_providers(weft, repo):
    repo.add("steered", STEERED + '    provides("mpi")', imports="import os")
    assert "nothing to unpack" in weft("stage", "--exclude", "mpi", "steered").stderr
    weft("install", "--until", "configure", "steered")
    assert "steered: configure" in weft("logs", "mpi").stdout
    assert "removed 1 stage" in weft("clean", "mpi").stderr


def test_a_stage_is_found_without_recipes_or_the_other_stages(weft, repo):
    for name in ("steered", "other"):
        repo.add(name, STEERED, imports="import os")
        weft("install", "--until", "configure", name)
    (where(weft, "-s", "other") / "job.json").write_text('{"version": 99}')
    repo.root.rename(repo.root.with_name("gone"))
    assert "removed 1 stage" in weft("clean", "steered").stderr


def test_stage_into_a_users_folder_adds_only_the_source(weft, patched, tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "notes").touch()
    weft("stage", "-p", folder, "patched")
    assert sorted(os.listdir(folder)) == ["notes", "spack-src"]
    assert "exists already" in weft("stage", "-p", folder, "patched", status=1).stderr


def test_logs_shows_the_latest_build_even_of_an_earlier_recipe(weft, steered):
    assert "no log" in weft("logs", "steered", status=1).stderr
    weft("install", "steered", env={"THEN": "echo $((6 * 7))th; false"}, status=1)
    steered.write_text(steered.read_text().replace('"built"', '"made"'))
    assert "42th" in weft("logs", "steered").stdout
    weft("install", "steered", env={"THEN": "echo $((6 * 8))th"})
    assert "48th" in weft("logs", "steered@1.0").stdout


def test_clean_spares_running_builds_and_what_is_not_wefts(weft, steered, patched, tmp_path):
    shared = tmp_path / "shared"
    weft.configure(
        "config", dict.fromkeys(("build_stage", "source_cache", "misc_cache"), str(shared))
    )
    theirs = [shared / name for name in ("modules/mpi.v1", "index/a", f"zlib-1-{'a' * 32}/b")]
    for file in theirs:
        file.parent.mkdir(parents=True)
        file.touch()
    weft("stage", "patched")
    weft("clean", "steered")
    idle, busy = (where(weft, "-s", name) for name in ("patched", "steered"))
    assert idle.exists()
    process = hanging(weft, "install", "steered")
    assert f"kept {busy}" in weft("clean").stderr
    assert (busy / "spack-src/built").exists()
    assert not idle.exists()
    assert list(shared.glob("**/*.tar.gz"))
    process.terminate()
    process.communicate()

    weft("clean", "-a")
    left = [path for path in shared.rglob("*") if path.is_file() and not path.name.endswith("lock")]
    assert sorted(left) == sorted(theirs)
    weft("install", "patched")


def test_dev_build_and_build_env_with_a_real_compiler(weft, repo, tmp_path):
    repo.add(
        "app",
        'version("1.0", sha256="0" * 64)\ndepends_on("c", type="build")',
        "CMakePackage",
        CMAKE,
    )
    source = tmp_path / "work"
    source.mkdir()
    for name, text in PROJECT.items():
        (source / name).write_text(text)
    assert "NAME@1.2" in weft("dev-build", "app", status=2).stderr
    assert "compiler-wrapper" in weft("build-env", "app", status=1).stderr

    def build(*flags, status=0):
        return weft("dev-build", *flags, "app@7", cwd=source, status=status).stderr

    assert "stopped before install" in build("-b", "install")
    assert "Building C object" not in build()
    program = where(weft, "-i", "app") / "bin/app"

    (source / "word.c").write_text("broken")
    assert "_make.py" not in build("-q", status=1)
    assert subprocess.check_output(program, text=True) == "first\n"
    assert "word.c:1" in weft("logs", "app").stdout

    (source / "word.c").write_text(PROJECT["word.c"].replace("first", "second"))
    compiled = [line for line in build().splitlines() if "Building C object" in line]
    assert len(compiled) == 1
    assert "word.c" in compiled[0]
    assert subprocess.check_output(program, text=True) == "second\n"

    stray = {"CPATH": "/leaked", "ODD": "it's $(here)"}
    script = "$CC -o by-hand main.c word.c && ./by-hand && echo $CPATH && exit 3"
    ran = weft("build-env", "app@1.0", "--", "sh", "-c", script, cwd=source, env=stray, status=3)
    assert ran.stdout == "second\n\n"
    assert weft("build-env", "--dirty", "app", "printenv", "CPATH", env=stray).stdout == "/leaked\n"
    weft("build-env", "--dump", tmp_path / "env.sh", "app", env=stray)
    shown = subprocess.check_output(
        ["sh", "-c", '. ./env.sh; echo "$ODD"; echo "$CC"'], cwd=tmp_path, text=True
    )
    odd, compiler = shown.splitlines()
    assert odd == stray["ODD"]
    assert "compiler-wrapper" in compiler
    assert f"CC={compiler}" in weft("build-env", "app").stdout.splitlines()


def test_a_dependent_that_failed_to_follow_is_built_again(weft, repo, steered, tmp_path):
    steered.write_text(steered.read_text() + '\n    depends_on("lib")\n')
    repo.add("lib", 'version("1.0")\ndef install(self, spec, prefix): install_tree(".", prefix)')
    environment, source = tmp_path / "env", tmp_path / "lib"
    environment.mkdir()
    (environment / "spack.yaml").write_text("spack: {specs: [steered], view: false}\n")
    shutil.copytree(environment, source)
    weft("-e", environment, "develop", "-p", source, "lib@1.0")
    weft("-e", environment, "install")
    word = where(weft, "-i", "steered") / "word"

    (source / "added").touch()
    weft("-e", environment, "install", env={"WORD": "bad", "THEN": "false"}, status=1)
    assert (where(weft, "-i", "lib") / "added").exists()
    assert word.read_text() == "old"
    for value in ("new", "needless"):
        weft("-e", environment, "install", env={"WORD": value})
        assert word.read_text() == "new"


SOUND = 'has_code = False\nversion("1.0")\ndef install(self, spec, prefix): mkdirp(prefix.bin)\n'
MISTAKES = {
    "at import": ("app", "variant(oops)"),
    "syntax": ("app", "def oops(:"),
    "in a directive": ("app", 'depends_on("oops@@")'),
    "in a phase": ("app", "def install(self, spec, prefix):\n    oops()"),
    "in weft's API": ("app", 'def install(self, spec, prefix):\n    install("oops", prefix)'),
    "in a program": ("app", 'def install(self, spec, prefix):\n    which("false")("oops")'),
    "in patch": ("app", 'def patch(self):\n    self.spec["oops"]'),
    "in a hook": ("lib", "def setup_dependent_build_environment(self, env, spec):\n    env.oops()"),
    "in another hook": ("lib", "def setup_dependent_package(self, module, spec):\n    oops()"),
    "in a property": ("lib", "@property\ndef libs(self):\n    return oops"),
}


@pytest.mark.parametrize("kind", MISTAKES)
def test_a_mistake_is_shown_with_its_line(weft, repo, kind):
    culprit, mistake = MISTAKES[kind]
    bodies = {"app": SOUND + 'depends_on("lib")\n', "lib": SOUND}
    bodies[culprit] += mistake
    file = {name: repo.add(name, body) for name, body in bodies.items()}[culprit]
    lines = file.read_text().splitlines()
    for command in ("install", "build-env") if culprit == "lib" else ("install",):
        message = weft(command, "app", status=1).stderr
        assert f"{file}:{len(lines)}" in message
        assert f"{len(lines)} | {lines[-1].strip()}" in message
        assert "Traceback" not in message
        assert "share/weft" not in message
