"""The cache of compiled kernels never serves the wrong code, or someone else's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT

FACTORY = """
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.learning.deep.constant import BASE

def adding(number):
    @inlined
    def part(x):
        return x + number
    return part

def with_base(part):
    @kernel
    def whole(x):
        return part(x) + BASE
    return whole
"""
SCRIPT = """
from cla_tui.kernels.compiler import reporting_compilation
from cla_tui.learning.deep.factory import adding, with_base
compiled = []
with reporting_compilation(compiled.append):
    print(with_base(adding(1))(0), with_base(adding(2))(0), "compiled" if compiled else "cached")
"""


@pytest.fixture
def call():
    """Runs two closures of one factory, from a subfolder in a copy of the package."""
    shutil.copytree(ROOT / "cla_tui", "cla_tui", ignore=shutil.ignore_patterns("__pycache__"))
    Path("cla_tui/learning/deep").mkdir()
    Path("cla_tui/learning/deep/factory.py").write_text(FACTORY)
    Path("cla_tui/learning/deep/constant.py").write_text("BASE = 10")
    env = os.environ | {"NUMBA_CACHE_DIR": "cache", "PYTHONPATH": str(Path.cwd())}
    return lambda: subprocess.check_output([sys.executable, "-B", "-c", SCRIPT], env=env, text=True).strip()


def test_closures_stay_apart_and_an_edit_in_a_subfolder_is_noticed(call):
    assert [call(), call()] == ["11 12 compiled", "11 12 cached"]
    Path("cla_tui/learning/deep/constant.py").write_text("BASE = 20")
    assert call() == "21 22 compiled"


def test_a_kernel_that_another_user_could_have_written_is_not_loaded(call):
    call()
    for path in Path("cache").rglob("cla_tui.*"):
        os.chown(path, 12345, -1) if os.geteuid() == 0 else path.chmod(0o666)
    assert call() == "11 12 compiled"
