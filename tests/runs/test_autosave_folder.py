"""The folder of autosaves."""

import os

import cla_tui
from cla_tui.runs.storage import autosave


def test_autosaves_of_two_apps_stay_apart_and_the_folder_is_capped(monkeypatch):
    monkeypatch.setattr(autosave, "MAX_FILES", 4)
    for seed in range(5):
        runs = [(name, cla_tui.load(name, seed=seed).timeline.saved()) for name in ("sync", "consensus")]
        autosave.Autosave().write(runs)
        for path in autosave.folder().iterdir():  # a minute passes
            os.utime(path, (path.stat().st_mtime - 60,) * 2)
    assert len(list(autosave.folder().iterdir())) == 4
    resumed = [(saved.recipe.name, saved.recipe.params.seed) for saved in autosave.resume([])]
    assert resumed == [("sync", 4), ("consensus", 4)]
