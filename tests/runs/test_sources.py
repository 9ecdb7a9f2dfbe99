"""From a source and its settings to a run."""

from pathlib import Path

import pytest
from PIL import Image

import cla_tui
from cla_tui.core.parallel import cpu_quota
from cla_tui.runs.settings import Setting, restarted
from cla_tui.runs.sources import new_recipe
from cla_tui.runs.sweeps.plan import plan
from tests.samples import write_graph, write_map


@pytest.mark.parametrize(
    ("source", "params", "ticks"),
    [
        ("gkl", {}, 298),
        ("gkl", {"cells": 599}, 1198),
        ("gkl", {"cells": 599, "ticks": 298}, 298),
        ("gkl", {"rules": "232*29"}, 58),
        ("density", {"cells": 599}, 599),
        ("mine.toml", {"cells": 58}, 20),
    ],
)
def test_a_presets_ticks_follow_cells_in_proportion(source, params, ticks):
    Path("mine.toml").write_text('problem = "sync"\nticks = 10')
    assert cla_tui.load(source, **params).params["ticks"] == ticks


def test_ticks_follow_cells_in_a_sweep_and_across_a_restart():
    assert [recipe.params.ticks for recipe in plan("gkl", [], {"cells": [21, 149]}, 1).recipes] == [42, 298]
    assert restarted(new_recipe("gkl"), 0, [Setting("cells", 49, "the app")]).params.ticks == 98
    assert restarted(new_recipe("gkl"), 0, [Setting("seed", 49, "the app")]).params.ticks == 298


def test_a_data_file_opens_as_its_natural_problem(cli):
    Image.new("L", (9, 9)).save("a.PNG")
    Path("edges.csv").write_text("a,b\nb,c\n")
    files = {write_graph(2, [(1, 2)]): "coloring", "edges.csv": "coloring", write_map([".."]): "pathfinding"}
    for name, problem in (files | {"a.PNG": "denoise"}).items():
        params = cli(f"run {name} --json").json()["params"]
        assert (params["problem"], name in params.values()) == (problem, True)
    assert "given twice" in cli("run graph.col --set graph=edges.csv").err


@pytest.mark.parametrize(
    ("files", "quota"),
    [
        ({"cpu.max": "150000 100000\n"}, 1.5),
        ({"cpu.max": "max 100000\n"}, float("inf")),
        ({"a/b/cpu.max": "400000 100000\n", "a/cpu.max": "200000 100000\n"}, 2),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, float("inf")),
    ],
)
def test_a_containers_cpu_quota_is_read(tmp_path, files, quota):
    for name, text in (
        {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {"proc/self/cgroup": "0::/a/b\n"}
    ).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    assert cpu_quota(tmp_path) == quota
