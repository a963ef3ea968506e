"""Types a page's examples into one bash, as a new user would, and compares what they print."""

import os
import re
import shlex
import shutil
import subprocess
import warnings
from pathlib import Path

import pytest
from pages import ROOT, Block, Command, Page

BINARY = Path(os.environ.get("WEFT_BINARY", ROOT / "build/bin/weft")).resolve()
END = "\x1e"  # follows each command's output, with its status

# What differs between machines and runs: how a page shows it, and what may stand there.
VARYING = [
    (r"\.\.\.", ".*"),
    (r"\b(?=[a-z]*[2-7])(?:[a-z2-7]{32}|[a-z2-7]{7})\b", "(?:[a-z2-7]{32}|[a-z2-7]{7})"),
    (r"\b[0-9a-f]{64}\b", "[0-9a-f]{64}"),
    (r"(?<![\w)])/home/me\b", r"/\S*?"),
    (r"(?<=\.py:)\d+", r"\d+"),
    (r"\b(?:debian12|zen3|x86_64)\b", r"[\w.]+"),
    (r"\b[\d.]+(?:s| us| MB/s)(?!\w)", r"[\d.hm]+ ?(?:s|us|MB/s)"),
]


def tidy(lines: list[str]) -> list[str]:
    """Columns are as wide as the paths in them, so blanks do not count."""
    return [" ".join(line.split()) for line in lines if line.strip()]


def matches(shown: list[str], printed: str) -> bool:
    pattern = ""
    for line in tidy(shown):
        if line == "...":
            pattern += "(?:.*\n)*"
            continue
        # Each varying part is followed by None for the kinds that it is not.
        parts = re.split("|".join(f"({seen})" for seen, _ in VARYING), line)
        for i, part in enumerate(parts):
            kind = i % (len(VARYING) + 1)
            if part is not None:
                pattern += VARYING[kind - 1][1] if kind else re.escape(part)
        pattern += "\n"
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in tidy(printed.splitlines()))))


def should_fail(command: Command) -> bool:
    return any(line.startswith("error: ") for line in command.shown)


def steps_of(block: Block) -> list[Command]:
    text = f"printf %s {shlex.quote(block.text)}"
    if name := block.marks.get("file"):
        return [Command(f'mkdir -p "$(dirname {name})" && {text} >{name}')]
    if name := block.marks.get("append"):
        return [Command(f"test -f {name} && {{ echo; {text}; }} >>{name}")]
    if block.language == "python" and not is_recipe(block):
        return [Command(f"{text} | weft python -")]
    return block.commands


def is_recipe(block: Block) -> bool:
    return block.language == "python" and "from spack.package import" in block.text


class Session:
    """A home with nothing in it but a checkout, where the examples start."""

    def __init__(self, home: Path, env=os.environ):
        self.folder = home / "weft"
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        (self.folder / "weft").symlink_to(BINARY)
        theirs = re.compile("(WEFT|XDG|SPACK|LMOD|MODULE|BASH)_?[A-Z]|LOADEDMODULES|_ModuleTable")
        self.env = {name: text for name, text in env.items() if not theirs.match(name)}
        self.env.update(
            HOME=str(home),
            PATH=f"{BINARY.parent}:{env['PATH']}",
            # Where the store is by default. Unset, this machine's /etc/weft would be read.
            WEFT_HOME=str(home / ".local/share/weft"),
            WEFT_OFFLINE="1",
            WEFT_SYSFS=str(home / "sys"),
            EDITOR="true",
            VISUAL="true",
        )

    def run(self, *command, timeout=300) -> subprocess.CompletedProcess:
        """Standard error is in `stdout`, as on a terminal."""
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.env,
            text=True,
            timeout=timeout,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def weft(self, *words) -> str:
        done = self.run(BINARY, *words)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def follow(self, page: Page, given: dict[str, str]) -> None:
        """`given` has the needs that can be met, each with a command to run on first need."""
        steps, unmet = [], dict(given)
        for block in page.prelude + page.blocks:
            if block.needs <= set(given):
                setup = [Command(text) for need in block.needs if (text := unmet.pop(need, ""))]
                steps += [(block, command) for command in setup + steps_of(block)]
        script = "".join(f"{command.text}\nprintf '{END}%d{END}' $?\n" for _, command in steps)
        try:
            parts = self.run("bash", "-o", "pipefail", "-c", script).stdout.split(END)
        finally:
            self.stop_gpg_agent()

        for (block, command), printed, status in zip(steps, parts[::2], parts[1::2]):
            report = f"{block.place}: `{command.text}` ended with {status}, after\n{printed}"
            if "archive" in block.needs and "no place has " in printed:
                warnings.warn(f"THE REST OF THE PAGE WAS NOT TESTED: {report}", stacklevel=1)
                pytest.skip("the distribution's archive cannot supply a source")
            assert status == ("1" if should_fail(command) else "0"), report
            assert not command.shown or matches(command.shown, printed), report
        assert len(parts) == 2 * len(steps) + 1, f"the shell ended early: {parts[-1]}"

    def stop_gpg_agent(self) -> None:
        keys = Path(self.env["WEFT_HOME"], "gpg")
        if keys.exists():
            self.run("gpgconf", "--homedir", keys, "--kill", "all")
