"""Compiles every preset's kernels while the user watches the first, so that no later one keeps them waiting.

It takes a process, because the compiler holds the GIL and a lock of its own.
"""

import hashlib
import os
import platform
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from cla_tui.core.files import discard_drafts
from cla_tui.kernels.cache_files import PACKAGE, cache_folder, source_digest


def _marker() -> Path:
    """It exists once all is compiled. Machines that share a home folder may differ in their processors."""
    from importlib.metadata import version

    place = f"{platform.node()} {sys.version} {version('numba')}".encode()
    return cache_folder() / f"precompiled-{hashlib.sha256(place + source_digest(PACKAGE)).hexdigest()[:24]}"


def _supervise() -> None:
    with suppress(OSError):  # with nowhere to keep the kernels, there is nothing to gain
        cache_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        if _marker().exists() or not os.access(cache_folder(), os.W_OK):
            return
        quiet = subprocess.DEVNULL
        command = [sys.executable, "-m", __name__]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, cwd=PACKAGE.parent) as child:
            child.wait()


def begin() -> None:
    threading.Thread(target=_supervise, daemon=True).start()


def _exit_with_the_app() -> None:
    """However the app ends, its end of the pipe closes."""
    os.read(0, 1)
    discard_drafts()
    os._exit(0)


def _compile_all() -> None:
    from cla_tui.render.stills import still_panels
    from cla_tui.runs.presets import preset_names
    from cla_tui.runs.run import Run
    from cla_tui.runs.settings import settings
    from cla_tui.runs.sources import open_source
    from cla_tui.tui.simulation.open_runs import FIRST_TABS

    tabs = [*FIRST_TABS[1:], FIRST_TABS[0]]  # the app itself has most likely compiled the first
    for names in (tabs, [name for name in preset_names() if name not in tabs]):
        views = []
        for name in names:
            run = Run(open_source(name, settings({"seed": 1}, "the app")))
            run.step()
            views.append(view := run.model.view(run.model.params, run.steps)(run.model))
            still_panels(view)
        for view in views:  # the app works these out in the background, so they can wait
            still_panels(view, with_summaries=True)
            view.references()
            view.notes()


if __name__ == "__main__":
    os.nice(19)
    threading.Thread(target=_exit_with_the_app, daemon=True).start()
    _compile_all()
    _marker().touch()
