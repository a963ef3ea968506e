"""Runs each case in tests/scenarios. WEFT_REWRITE=1 saves the new transcripts instead."""

import os

import pytest
from scenario import FAMILY, SCENARIOS, Scenario


@pytest.mark.parametrize("path", sorted(SCENARIOS.glob("*.case")), ids=lambda path: path.stem)
def test_scenario(path, weft, scenario_cache):
    scenario = Scenario(path.read_text())
    if "x86_64" in scenario.setup and FAMILY != "x86_64":
        pytest.skip("names the targets of another family")
    scenario.lay_out(weft, scenario_cache)
    transcript = scenario.replay(weft)
    if os.environ.get("WEFT_REWRITE"):
        path.write_text(f"{scenario.setup}--- run\n{transcript}")
    else:
        assert transcript == scenario.transcript
