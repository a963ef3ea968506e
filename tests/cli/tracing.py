"""Reads what `install --trace` wrote."""

import json
from dataclasses import dataclass, field
from typing import Optional


@dataclass
class Slice:
    name: str
    start: int
    args: dict
    end: Optional[int] = None
    inside: list = field(default_factory=list)


def names(slices):
    return [each.name for each in slices]


class Trace(dict):
    """Each track's outer slices and marks, by the package's name. Checks that they nest."""

    def __init__(self, file):
        events = json.loads(file.read_text())["traceEvents"]
        self.slots = [event["args"]["in use"] for event in events if event["ph"] == "C"]
        tracks = {e["tid"]: e["args"]["name"] for e in events if e.get("name") == "thread_name"}
        for number, name in tracks.items():
            own = [event for event in events if event["tid"] == number and event["ph"] in "BEi"]
            assert all(a["ts"] < b["ts"] for a, b in zip(own, own[1:]))
            stack = [Slice(name, 0, {})]
            self[name.partition("@")[0]] = stack[0].inside
            for event in own:
                if event["ph"] != "E":
                    stack.append(Slice(event["name"], event["ts"], {}))
                    stack[-2].inside.append(stack[-1])
                stack[-1].args.update(event.get("args", {}))
                if event["ph"] != "B":
                    stack.pop().end = event["ts"]
                assert stack
