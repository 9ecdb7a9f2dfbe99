"""Imports run one way, and heavy libraries load only where they are needed."""

import ast
import inspect
import re
import subprocess
import sys

import pytest
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.strip import Strip
from textual.widget import Widget

from tests.conftest import ROOT

MODELS = {"core", "kernels", "learning", "evolving"}
MAY_IMPORT = {
    "core": {"core"},
    "kernels": {"core", "kernels"},
    "learning": {"core", "kernels", "learning"},
    "evolving": {"core", "kernels", "evolving"},
    "runs": {*MODELS, "registry", "runs"},
    "render": {"core", "render"},
    "registry": MODELS,
    "exports": {"core", "runs", "render"},
    "api": {*MODELS, "runs", "render", "exports"},
    "tui": {*MODELS, "registry", "runs", "render", "exports", "tui"},
    "cli": {*MODELS, "registry", "runs", "render", "exports", "tui", "cli", "__version__"},
    "__init__": {"core", "api"},
    "__main__": {"cli"},
}
SOURCES = {path: path.relative_to(ROOT).parts[1].removesuffix(".py") for path in (ROOT / "cla_tui").rglob("*.py")}


@pytest.mark.parametrize("package", sorted({*SOURCES.values(), *MAY_IMPORT}))
def test_imports_run_one_way(package):
    paths = [path for path, its in SOURCES.items() if its == package]
    assert paths
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in (
                    f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".") for alias in node.names
                ):
                    assert name[0] != "cla_tui" or name[1] in MAY_IMPORT[package], path
                    assert name[0] != "textual" or package == "tui", path


def loaded_by(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    )


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"numpy", "numba", "textual"}),
        ("--version", {"numpy", "numba", "textual"}),
        ("presets", {"numpy", "numba", "textual"}),
        ("presets density", {"numba", "textual"}),
        ("search --help", {"numba", "textual"}),
        ("run density", {"textual", "matplotlib", "plotext"}),
    ],
)
def test_a_command_loads_only_what_it_needs(command, unwanted):
    assert not unwanted & loaded_by(f"from cla_tui.cli.main import execute; execute({command.split()})")


def test_the_first_frame_needs_no_numba():
    modules = "import cla_tui.tui.app, cla_tui.runs.presets as p, cla_tui.runs.sources as s"
    assert "numba" not in loaded_by(f"{modules}; [s.open_source(name) for name in p.preset_names()]")


def test_textuals_private_api_is_in_one_module_and_is_as_we_expect():
    for path in (ROOT / "cla_tui" / "tui").rglob("*.py"):
        assert path.name == "driver.py" or not re.search(r"textual\._|\b(app|screen)\._[a-z]", path.read_text()), path
    assert list(inspect.signature(App._check_bindings).parameters) == ["self", "key", "priority"]
    assert list(inspect.signature(Strip.render).parameters) == ["self", "console"]
    assert callable(Widget._forward_event)
    driver = inspect.getsource(LinuxDriver)
    for use in (
        "self._sigtstp_application)",
        "self._sigcont_application)",
        "self.run_input_thread()",
        "self.exit_event.set()",
    ):
        assert use in driver
