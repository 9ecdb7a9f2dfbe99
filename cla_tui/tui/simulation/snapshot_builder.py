"""Takes snapshots of the desk."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cla_tui.core.view import Inspection
from cla_tui.render.charts import Chart, Curve, Role, round_up
from cla_tui.render.viewport import picture
from cla_tui.runs.band import Band, bands
from cla_tui.runs.recipe import Recipe, Steer
from cla_tui.tui.simulation.background import Background, Report
from cla_tui.tui.simulation.camera import layers
from cla_tui.tui.simulation.run_controller import RunController
from cla_tui.tui.simulation.snapshot import Frame, Snapshot

_CHART_SECONDS = 0.25  # plotext is slow, so a moving chart is rebuilt only this often
_SHORTEST_AXIS = 100
_LONGEST_BAND = 100_000


def _fill_band(recipe: Recipe, metric: int, end: int, report: Report) -> None:
    for band in bands(recipe, metric, end, lambda share: report(None)):
        report(band)


class SnapshotBuilder:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._frame = Frame()
        self._charted: tuple[float, object] = 0.0, None

    def _later(self, name: str, key: object, work: Any, *, keep_stale: bool = False) -> Any:
        return self._background.want(name, key, lambda report: work(lambda share: report(None)))

    def snapshot(self, desk: RunController, *, with_frame: bool, fresh_chart: bool) -> Snapshot:
        """Without a new frame it carries the last one."""
        session, lens, model = desk.session, desk.lens, desk.session.model
        inspection = None
        session.later = self._later
        if lens.cursor:
            activity = session.activity
            inspection = (
                Inspection("Inspector", (activity,)) if activity else session.view.inspect(*lens.cursor, session.before)
            )
        if with_frame:
            marks = (lens.cursor, *inspection.related) if lens.cursor and inspection else ()
            self._frame = Frame(self._pictures(desk, marks), self._chart(desk, fresh_chart))
        return Snapshot(
            recipe=session.recipe,
            params=model.params,
            step=model.step,
            paused=desk.paused,
            metrics=tuple((session.before() if session.phase == 0 else model).latest.tolist()),
            speed=0 if desk.paused else session.speed,
            stage=session.stage,
            activity=session.activity,
            notes=tuple(session.view.notes()),
            inspection=inspection,
            brush=lens.brush and f"{lens.brush}, {lens.brush_size} wide",
            brushes=lens.brushes,
            frame=self._frame,
        )

    @staticmethod
    def _pictures(desk: RunController, marks: tuple[tuple[int, int], ...]) -> tuple[Any, ...]:
        session, shown = desk.session, layers(desk.session.view)
        if session.phase is not None and not session.activity:
            earlier = layers(type(session.view)(session.before()))
            for at, panel in enumerate(session.view.panels(session.model.params)):
                shown[at] = shown[at] if panel.phase <= session.phase else earlier[at]
        return tuple(
            picture(layer, desk.lens.view, *pixels, marks) if pixels else None
            for layer, pixels in zip(shown, desk.room.pixels, strict=True)
        )

    def _chart(self, desk: RunController, fresh: bool) -> Chart | None:
        session, model, now = desk.session, desk.session.model, time.monotonic()
        is_moving = not desk.paused and not session.stage
        if not fresh and (model.step == self._charted[1] or (is_moving and now < self._charted[0] + _CHART_SECONDS)):
            return self._frame.chart
        self._charted = now, model.step
        end = round_up(max(session.timeline.history.last_step, model.step, _SHORTEST_AXIS))
        columns = [at for at, metric in enumerate(model.metrics) if metric.is_share]
        points = max(desk.room.chart_points * model.step // end, 2)
        steps, values = session.timeline.history.series.until(model.step).sampled(points)
        curves = [
            Curve(model.metrics[at].name, role, steps, values[:, at])
            for at, role in zip(columns, (Role.MAIN, Role.SECOND, Role.THIRD), strict=False)
        ]
        for baseline in session.view.references():
            curves.append(Curve(baseline[0], Role.BASELINE, np.array([0, end]), np.full(2, baseline[1])))
        if session.previous:
            steps, values = session.previous.until(end).sampled(desk.room.chart_points)
            curves.append(Curve("previous", Role.PREVIOUS, steps, values[:, columns[0]]))
        if desk.shows_band and (band := self._band(session.recipe, columns[0], min(end, _LONGEST_BAND))):
            del curves[1 : len(columns)]  # the band is for the main curve, and the others would crowd it
            curves.append(Curve(f"median of {band.seeds}", Role.MEDIAN, band.steps, band.median))
            curves.append(Curve("10–90%", Role.BAND, band.steps, band.high, band.low))
        return Chart(tuple(curves), end, tuple((event.step, str(event)) for event in session.recipe.until(model.step)))

    def _band(self, recipe: Recipe, metric: int, end: int) -> Band | None:
        key = replace(recipe.params, speed=0, steps=0), [event for event in recipe.log if isinstance(event, Steer)], end
        return self._background.want("band", key, partial(_fill_band, recipe, metric, end))
