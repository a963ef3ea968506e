"""The commands and options that weft's help lists, to hold a command line against."""

from __future__ import annotations

import re

PLACEHOLDER = re.compile(r"[A-Z\[]|\.\.\.")


class Reference:
    def __init__(self, markdown: str):
        # For each command, as in "weft env create": its options, and whether each takes a value.
        self.options: dict[str, dict[str, bool]] = {}
        for command, text in re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", markdown, re.M):
            rows = re.findall(r"^\| `(-[\w-]+(?:, -[\w-]+)*)( .*?)?` \|", text, re.M)
            self.options[command] = {"-h": False, "--help": False} | {
                name: bool(value) for names, value in rows for name in names.split(", ")
            }

    def below(self, command: str) -> set[str]:
        parts = (each.rpartition(" ") for each in self.options)
        return {name for above, _, name in parts if above == command}

    def unknown(self, words: list[str]) -> str | None:
        """The first of the words after `weft` that is meant as a command or option, and is none."""
        command, rest = "weft", list(words)
        while rest and rest[0] != "--":
            word = rest.pop(0)
            if re.match(r"--?\w", word):
                name, joined = (word[:2], word[2:]) if word[1] != "-" else word.partition("=")[::2]
                if name not in self.options[command]:
                    return word
                if self.options[command][name]:
                    rest = rest if joined else rest[1:]
                elif joined and word[1] != "-":
                    rest.insert(0, f"-{joined}")
            elif self.below(command):
                if PLACEHOLDER.match(word):
                    break
                choices = word.split("|")
                if not set(choices) <= self.below(command):
                    return word
                command += f" {choices[0]}"
        return None
