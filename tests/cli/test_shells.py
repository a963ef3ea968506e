"""`load` and activation in each real shell, judged by the environment that its children get."""

import json
import re
import subprocess

import pytest

TEXT = ' it\'s  "$HOME" `id` $(id) !! !x \\ \\! \\\n\n* ~ {a,b} ; # é =ls\t\\'
SHELLS = {
    "bash": (["bash", "--norc"], 'eval "$({} shell-init bash)"', 'export {}="{}"', "$?"),
    "dash": (["dash"], 'eval "$({} shell-init sh)"', 'export {}="{}"', "$?"),
    "zsh": (["zsh", "-f"], 'eval "$({} shell-init zsh)"', 'export {}="{}"', "$?"),
    "fish": (["fish", "-N"], "{} shell-init fish | source", 'set -gx {} "{}"', "$status"),
    "csh": (["tcsh", "-f"], 'eval "`{} shell-init csh`"', 'setenv {} "{}"', "$status"),
}
START = {"PATH": "/usr/bin:/bin:/usr/bin", "EMPTY": "", "OLD": TEXT + "old", "DOOMED": "here"}
RECIPE = """
    version("1.0")
    has_code = False
    def install(self, spec, prefix):
        mkdirp(prefix.bin, prefix.man, prefix.lib)
"""
HOOK = f"""
    def setup_run_environment(self, env):
        env.set("OLD", {TEXT!r})
        env.set("BARE", "=ls")
        env.prepend_path("EMPTY", self.prefix.lib)
        env.unset("DOOMED")
"""


@pytest.fixture(scope="module")
def stack(site):
    weft, repo = site
    repo.add("lib", RECIPE + HOOK)
    for name in ("app", "tool"):
        repo.add(name, RECIPE + '    depends_on("lib")')
    for name, rest in {"one": {"env_vars": {"set": {"SAID": TEXT}}}, "t w$(o)": {}}.items():
        (weft.home / name).mkdir()
        manifest = {"spack": {"specs": ["app", "tool"], **rest}}
        (weft.home / name / "spack.yaml").write_text(json.dumps(manifest, ensure_ascii=False))
        weft("-e", weft.home / name, "install")
    return weft


class Shell:
    def __init__(self, name, weft, folder):
        self.name, self.weft, self.folder = name, weft, folder
        self.argv, self.init, self.assignment, self.status = SHELLS[name]

    def run(self, *lines):
        """The output, and the environment before the first line and after each."""
        shots = [self.folder / f"{number}.env" for number in range(len(lines) + 1)]
        script = self.folder / "script"
        steps = zip([self.init.format(self.weft.binary), *lines], shots)
        script.write_text("".join(f"{line}\nenv -0 > {shot}\n" for line, shot in steps))
        env = {name: value for name, value in self.weft.env.items() if name.startswith("WEFT_")}
        self.result = subprocess.run(
            [*self.argv, script],
            env={**env, **START, "HOME": str(self.folder), "LANG": "C.UTF-8"},
            cwd=self.weft.home,
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )
        assert shots[-1].exists(), self.result.stderr
        return [dict(v.split("=", 1) for v in s.read_text().split("\0")[:-1]) for s in shots]


@pytest.fixture(params=SHELLS)
def shell(request, stack, tmp_path):
    return Shell(request.param, stack, tmp_path)


def folder(weft, name, below):
    return f"{weft('location', '-i', name).stdout.strip()}/{below}"


def test_unload_restores_all_and_spares_what_another_load_needs(shell, stack):
    before, app, both, _, tool, after = shell.run(
        "weft load app", "weft load tool", "weft load --list", "weft unload app", "weft unload -a"
    )
    assert (shell.result.stdout, shell.result.stderr) == ("app@1.0\ntool@1.0\n", "")
    bins = {name: folder(stack, name, "bin") for name in ("app", "lib", "tool")}
    assert app["PATH"] == f"{bins['app']}:{bins['lib']}:{START['PATH']}"
    assert bins["app"] in both["PATH"]
    assert tool["PATH"] == f"{bins['tool']}:{bins['lib']}:{START['PATH']}"
    assert (tool["OLD"], tool["BARE"], "DOOMED" in tool) == (TEXT, "=ls", False)
    assert after == before


def test_deactivation_restores_all_but_what_the_user_changed(shell, stack):
    before, one, two, restored, *_, edited = shell.run(
        "weft env activate one",
        "weft env activate -d 't w$(o)'",
        "weft env deactivate",
        "weft env activate one",
        shell.assignment.format("PATH", "/first:$PATH"),
        shell.assignment.format("BARE", "mine"),
        "weft env deactivate",
    )
    assert shell.result.stderr == ""
    for active, name in ((one, "one"), (two, "t w$(o)")):
        view = stack.home / name / ".weft-env/view"
        assert active["WEFT_ENV"] == str(stack.home / name)
        assert (active["PATH"], active["EMPTY"]) == (f"{view}/bin:{START['PATH']}", f"{view}/lib")
    assert one["SAID"] == TEXT and "SAID" not in two
    assert restored == before
    assert edited == {**before, "PATH": "/first:" + START["PATH"], "BARE": "mine"}


def test_the_prompt_is_marked_with_plain_text_and_restored(shell):
    choose, show = {
        "fish": ("function fish_prompt; echo 'p$ '; end", "fish_prompt"),
        "csh": ("set prompt = 'p$ '", "echo $prompt:q"),
    }.get(shell.name, ("PS1='p$ '", 'echo "$PS1"'))
    activate = "weft env activate -p "
    shell.run(choose, activate + "one", show, activate + "t*", show, "weft env deactivate", show)
    assert shell.result.stdout == "[one] p$ \n[t_w__o_] p$ \np$ \n", shell.result.stderr


def test_the_function_passes_on_arguments_output_and_status(shell):
    status = f"echo {shell.status}"
    before, *_, after = shell.run(
        f"weft load absent; {status}",
        f"weft find --bogus; {status}",
        "weft find --format '{name}  * ]' lib | cat",
        f"weft load -h > {shell.folder}/help; {status}",
    )
    assert shell.result.stdout == "1\n2\nlib  * ]\n0\n", shell.result.stderr
    assert "--first" in (shell.folder / "help").read_text() and after == before


def test_printed_commands_need_no_function(shell, stack):
    form = {"fish": "{} --fish | source", "csh": 'eval "`{} --csh`"'}.get(
        shell.name, 'eval "$({} --sh)"'
    )
    before, loaded, after = shell.run(
        form.format(f"{stack.binary} load app"), form.format(f"{stack.binary} unload app")
    )
    assert loaded["OLD"] == TEXT and after == before


def test_prefix_inspections_apply(stack, tmp_path):
    (tmp_path / "modules.yaml").write_text("modules: {prefix_inspections: {./lib: [LIBS]}}")
    script = stack("-C", tmp_path, "load", "--sh", "lib").stdout
    assert f"export LIBS={folder(stack, 'lib', 'lib')};" in script


def test_refusals(stack):
    assert "no environment is active" in stack("env", "deactivate", "--sh", status=1).stderr
    assert "no loaded package" in stack("unload", "--sh", "app", status=1).stderr
    assert "shell-init" in stack("env", "activate", "one", status=1).stderr
    refusal = stack("env", "activate", "--sh", "-v", "other", "one", status=1)
    assert "no view 'other'" in refusal.stderr and refusal.stdout == ""
    assert "view" not in stack("env", "activate", "--sh", "-V", "one").stdout


def test_activation_can_make_the_environment(stack, tmp_path):
    for words in ([], ["--create", "new"], ["--create", "new"], ["--temp"]):
        script = stack("env", "activate", "--sh", *words, env={"TMPDIR": str(tmp_path)}).stdout
    assert stack("env", "list").stdout.split() == ["default", "new"]
    assert f"WEFT_ENV={next(tmp_path.glob('*/spack.yaml')).parent};" in script


def test_queries_open_no_more_files_in_a_larger_store(stack, site, tmp_path):
    def opened():
        lists = []
        for command in ("find", "location -i app", "load --sh app", "env activate --sh one"):
            trace = ["strace", "-f", "-e", "trace=%file", "-o", tmp_path / "trace", stack.binary]
            subprocess.run([*trace, *command.split()], env=stack.env, cwd=stack.home, check=True)
            lists.append(re.findall(r'(\w+)\([^"\n]*"(.+?)"', (tmp_path / "trace").read_text()))
        return lists

    few = opened()
    assert not any(call.startswith("open") and "spack.lock" in file for call, file in few[-1])
    for number in range(5):
        site[1].add(f"more{number}", RECIPE)
    stack("install", *(f"more{number}" for number in range(5)))
    assert opened() == few


def test_man_finds_the_page_and_still_the_systems(shell, stack):
    pages = stack.binary.parents[1] / "share/man"
    init = shell.init.format(stack.binary)
    first, twice, _, own = shell.run(init, shell.assignment.format("MANPATH", "/own"), init)
    assert shell.result.stderr == ""
    assert first["MANPATH"] == twice["MANPATH"] == f":{pages}"
    assert own["MANPATH"] == f"/own:{pages}"


@pytest.mark.parametrize("shell", ["csh"], indirect=True)
def test_csh_starts_without_the_quotes_too(shell, stack):
    shell.init = shell.init.replace('"', "")
    first, loaded = shell.run("weft load app")
    assert shell.result.stderr == ""
    assert first["MANPATH"] == f":{stack.binary.parents[1]}/share/man"
    assert loaded["BARE"] == "=ls"
