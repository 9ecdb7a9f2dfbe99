"""A new problem, or a new scheme, is one file, a line in a registry and a preset."""

import subprocess
import sys
from pathlib import Path

from tests.conftest import ROOT

# In a process of its own, because the registries are read on import.
PROGRAM = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from cla_tui.learning import problems, schemes

for package in (problems, schemes):
    package.__path__.append({str(Path(__file__).parent / "additions")!r})
problems.PROBLEMS["minority"] = "minority:Minority"
schemes.SCHEMES["stubborn"] = "stubborn:Stubborn"

import cla_tui

run = cla_tui.load("mine.toml", seed=1)
run.step(20)
run.save("run.npz")
resumed = cla_tui.load("run.npz")
resumed.go_to(1)
view, model = resumed.view(), resumed.model
print(resumed.metrics["rewarded"], (model.observe("probabilities").max(axis=-1) == 1).mean())
print(*(view.content(panel.name).kind.name for panel in view.panels(model.params)), *view.charted(model.params))
print(view.lesson(model.params), view.inspect(3, 3, lambda: model).lines[1])
"""


def test_a_new_problem_runs_under_a_new_scheme():
    Path("mine.toml").write_text('problem = "minority"\nscheme = "stubborn"\n')
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True)
    shares, shown, words = output.split("\n", 2)
    rewarded, sure = map(float, shares.split())
    assert rewarded == sure
    assert abs(rewarded - 93 / 256) < 0.03  # at most 3 of 8 fair coins
    assert shown == "ACTIONS PROBABILITIES SCORE rewarded"
    assert all(phrase in words for phrase in ("fewer than half", "keeps the first action", "It wants to differ"))
