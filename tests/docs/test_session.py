"""An example that is wrong fails, and one that differs only as machines do passes."""

import pytest
from pages import Page
from session import matches


@pytest.mark.parametrize(
    ("shown", "printed", "same"),
    [
        ("[+] qovl6yv a@1 /home/me/a (20s)", "[+]  abcdefg a@1 /tmp/x/a (1m3s)", True),
        ("[+] qovl6yv a@1", "[+] abcdefg a@2", False),
        ("needs b   a/package.py:7", "needs b a/package.py:12", True),
        ("a\n...\nd ...", "a\nb\nc\nd e", True),
        ("a ...", "a b\nc", False),
        ("a", "warning: b\na", False),
    ],
)
def test_output_is_compared(shown, printed, same):
    assert matches(shown.splitlines(), printed) == same


@pytest.mark.parametrize(
    ("language", "text", "report"),
    [
        ("sh", "true\nfalse | cat\ntrue", "ended with 1"),
        ("sh", "exit\ntrue", "ended early"),
        ("console", "$ echo no\nyes", "after\n *no"),
        ("console", "$ echo 'error: x'\nerror: x", "ended with 0"),
        ("python", "weft.find()", "NameError"),
    ],
)
def test_a_wrong_example_fails(language, text, report, session, tmp_path):
    (path := tmp_path / "page.md").write_text(f"```{language}\n{text}\n```\n")
    with pytest.raises(AssertionError, match=report):
        session.follow(Page(path), {})


def test_a_need_is_met_once_and_only_then(session, tmp_path):
    def block(needs, word):
        return f"<!-- needs: {needs} -->\n```sh\necho {word} >>log\n```\n"

    blocks = [block("archive", "a"), block("stack", "b"), block("site", "c"), block("stack", "d")]
    (path := tmp_path / "page.md").write_text("\n".join(blocks))
    session.follow(Page(path), {"archive": "", "stack": "echo given >>log"})
    assert (session.folder / "log").read_text().split() == ["a", "given", "b", "d"]
