"""The conformance tool's judgement, on answers written by hand."""

import pytest

from conformance.cases import Answer
from conformance.compare import Verdict, judge


def answer(salt, version="1", types=("link",), cost=0, **parameters):
    edge = {"hash": f"lib{salt}", "parameters": {"deptypes": list(types), "virtuals": []}}
    common = {"arch": {"target": "x86_64"}, "parameters": {"cflags": []}}
    return Answer(
        nodes=[
            {**common, "name": "app", "version": "1", "hash": f"app{salt}", "dependencies": [edge]},
            {
                **common,
                "name": "lib",
                "version": version,
                "hash": f"lib{salt}",
                "parameters": parameters,
            },
        ],
        costs={"version badness": [cost, 0]},
    )


SPACK = answer("s", fabrics=["a", "b"], cflags=["-g", "-O"])
SAME = {"fabrics": ["b", "a"], "cflags": ["-g", "-O"]}


@pytest.mark.parametrize(
    ("spack", "weft", "verdict", "line"),
    [
        (SPACK, answer("w", **SAME), Verdict.SAME, None),
        (SPACK, answer("w", version="2", **SAME), Verdict.TIE, "lib: spack @1 | weft @2"),
        (
            SPACK,
            answer("w", version="2", cost=1, **SAME),
            Verdict.DIFFERENT,
            "lib: spack @1 | weft @2",
        ),
        (
            SPACK,
            answer("w", types=["run"], **SAME),
            Verdict.DIFFERENT,
            "app: spack ^lib(link) | weft ^lib(run)",
        ),
        (
            SPACK,
            answer("w", fabrics=["a", "b"], cflags=["-O", "-g"]),
            Verdict.DIFFERENT,
            "lib: spack cflags='-g -O' | weft cflags='-O -g'",
        ),
        (SPACK, Answer(SPACK.nodes[1:], SPACK.costs), Verdict.TIE, "only spack has: app"),
        (SPACK, Answer(refusal="no"), Verdict.WRONG, "only weft refuses:"),
        (Answer(refusal="no"), SPACK, Verdict.WRONG, "only Spack refuses:"),
        (Answer(refusal="no"), Answer(refusal="never"), Verdict.SAME, None),
        (Answer(refusal="no"), Answer(failure="crash"), Verdict.WRONG, "weft failed: crash"),
        (Answer(failure="out of time"), SPACK, Verdict.UNKNOWN, "out of time"),
    ],
)
def test_verdict(spack, weft, verdict, line):
    found, lines = judge(spack, weft)
    assert (found, next(iter(lines), None)) == (verdict, line)


def test_only_a_split_criterion_has_two_columns():
    def verdict(name):
        spack = Answer(SPACK.nodes, {name: [0, 4]})
        return judge(spack, Answer(answer("w", version="2").nodes, {name: [4, 0]}))[0]

    assert verdict("providers on edges") is Verdict.TIE
    assert verdict("non-preferred targets") is Verdict.DIFFERENT
