"""A task is one new file, a line in the registry and a preset."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.conftest import ROOT

TASK = """
from cla_tui.evolving.tasks.compiled import CountingTask

class AnyOne(CountingTask):
    explanation = "Is any of the {params.cells} cells 1?"
    usual_starts = "uniform"

    def bars(self):
        return [0]
"""
SCRIPT = """
import cla_tui
run = cla_tui.load("any", seed=1)
run.step(100)
assert run.test(2000).precision > 0.85 > run.history["fitness"][0]
assert "Is any of the 9 cells 1?" in run.view().lesson(run.model.params)
assert cla_tui.evaluate("any", 254, test_cases=600).solved == 1
"""


def test_a_new_task_evolves_is_tested_and_is_explained():
    for folder in "cla_tui", "presets":
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    Path("cla_tui/evolving/tasks/any_one.py").write_text(TASK)
    registry = Path("cla_tui/evolving/tasks/__init__.py")
    registry.write_text(registry.read_text().replace("TASKS = {", 'TASKS = {"any": "any_one:AnyOne",'))
    Path("presets/any.toml").write_text('problem = "any"\ncells = 9\n')
    env = os.environ | {"NUMBA_CACHE_DIR": "cache", "PYTHONPATH": str(Path.cwd())}
    assert subprocess.run([sys.executable, "-B", "-c", SCRIPT], env=env, check=False).returncode == 0
