"""A run as files, for the app and the headless commands alike."""

import csv
import io
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cla_tui.core.abilities import ImageAnswer, TextAnswer
from cla_tui.core.files import check_text_ending, replacing
from cla_tui.core.progress import Progress, no_progress
from cla_tui.runs.history import Series
from cla_tui.runs.reproducing import as_preset
from cla_tui.runs.run import Run
from cla_tui.runs.storage.saved import SavedRun

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from PIL.Image import Image

MAX_FRAMES = 200
_ROWS_AT_ONCE = 20_000


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def write_answer(path: str | Path, run: Run) -> None:
    run.check_solved()
    if isinstance(run.model, ImageAnswer):
        from cla_tui.render import image_files, images

        image_files.write_image(path, images.as_image(run.model.answer_image()))
    elif isinstance(run.model, TextAnswer):
        check_text_ending(path)
        write_text(path, run.model.answer_text())


def write_preset(path: str | Path, run: Run) -> None:
    write_text(path, as_preset(run.timeline.recipe, run.steps))


def write_history(path: str | Path, run: Run, series: Series | None = None) -> None:
    """By default, the steps that the run has kept."""
    check_text_ending(path)
    steps, values = series or run.timeline.history.series.until(run.steps)
    with replacing(path) as file:
        file.write(",".join(["step", *(metric.name for metric in run.model.metrics)]).encode() + b"\n")
        for first in range(0, len(steps), _ROWS_AT_ONCE):
            some = slice(first, first + _ROWS_AT_ONCE)
            columns = [
                column if metric.is_share and not math.isnan(sum(column)) else list(map(metric.value, column))
                for metric, column in zip(run.model.metrics, values[some].T.tolist(), strict=True)
            ]
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(zip(steps[some].tolist(), *columns, strict=True))
            file.write(text.getvalue().encode())


def write_panels(path: str | Path, run: Run) -> None:
    from cla_tui.render import image_files, images

    image_files.write_image(path, images.panels(run.view(), 480, 2048))


def figure(run: Run, panel: str | None = None, axes: "Axes | None" = None) -> "Figure":
    from cla_tui.render import figures

    recipe, series = run.timeline.recipe, run.timeline.history.series.until(run.steps).sampled(5000)
    past = figures.Past(*series, [(event.step, str(event)) for event in recipe.until(run.steps)])
    if panel is None and axes is None:
        return figures.run_figure(run.view(), recipe.values() | recipe.file_names(), past)
    return figures.panel_figure(run.view(), past, panel, axes)


def write_figure(path: str | Path, run: Run, *, panel: str | None = None) -> None:
    from cla_tui.render.figure_files import write

    write(path, figure(run, panel))


def write_recording(path: str | Path, run: Run, progress: Progress = no_progress) -> None:
    """The run so far, replayed from its start."""
    from cla_tui.render import image_files, images

    known: dict[str, tuple[object, Any]] = {}

    def remembered(name: str, key: object, work: Callable[[Progress], Any], *, keep_stale: bool = False) -> Any:
        """A graph's layout, say, serves every frame."""
        if name not in known or known[name][0] != key:
            known[name] = key, work(no_progress)
        return known[name][1]

    def frames() -> Iterator["Image"]:
        replay = Run(SavedRun(run.timeline.recipe), whole_history=False, jobs=run.timeline.jobs)
        count = min(run.steps + 1, MAX_FRAMES)
        for frame in range(count):
            replay.go_to(frame * run.steps // max(count - 1, 1))
            progress(frame / count)
            yield images.panels(replay.view(remembered), 256, 256)

    image_files.write_animation(path, frames())
