"""The chart of the runs in view."""

from dataclasses import replace
from functools import partial

import numpy as np

from cla_tui.core.metrics import Metric
from cla_tui.render.drawings.axes import round_up
from cla_tui.render.drawings.chart import Chart, Curve, Role
from cla_tui.runs.band import bands
from cla_tui.runs.history import Series
from cla_tui.runs.recipe import Recipe, Steer
from cla_tui.tui.simulation.background import Background, Report
from cla_tui.tui.simulation.session import Session
from cla_tui.tui.simulation.viewed_run import ViewedRun

_SHORTEST_AXIS = 50
_LONGEST_BAND = 100_000


def _fill_band(recipe: Recipe, column: int, end: int, report: Report) -> None:
    for band in bands(recipe, column, end, lambda share: report(None)):
        report(band)


def charted(session: Session) -> list[tuple[str, Role, ViewedRun, int]]:
    """Each curve's label, role, run and column of metrics. Two runs get only their main one."""

    def columns(run: ViewedRun) -> list[tuple[str, int]]:
        names = [metric.name for metric in run.model.metrics]
        return [(name, names.index(name)) for name in run.view.charted(run.model.params)]

    if len(session.runs) == 1:
        roles = Role.MAIN, Role.SECOND, Role.THIRD
        return [
            (name, role, session.edited, at) for (name, at), role in zip(columns(session.edited), roles, strict=False)
        ]
    sides = zip("AB", (Role.RUN_A, Role.RUN_B), session.runs, strict=True)
    return [(f"{letter} {name}", role, run, at) for letter, role, run in sides for name, at in columns(run)[:1]]


def build_chart(session: Session, points: int, background: Background, *, with_band: bool) -> Chart | None:
    if not (points and (wanted := charted(session))):
        return None
    edited = session.edited
    shortest = min(_SHORTEST_AXIS, edited.model.params.steps) if edited.view.stops_at_steps else _SHORTEST_AXIS
    end = round_up(max(session.step, shortest, *(run.timeline.history.last_step for run in session.runs)))

    def curve(label: str, role: Role, series: Series, column: int, metric: Metric) -> Curve:
        last = int(series.steps[-1]) if len(series.steps) else 0
        steps, values = series.sampled(max(points * last // end, 2))
        return Curve(label, role, steps, values[:, column], metric.is_share)

    curves = [
        curve(label, role, run.timeline.history.series.until(run.step), at, run.model.metrics[at])
        for label, role, run, at in wanted
    ]
    column = next((at for _, _, run, at in wanted if run is edited), 0)
    main = edited.model.metrics[column]
    if with_band:
        recipe, last = edited.recipe, min(end, _LONGEST_BAND)
        changes = [event for event in recipe.log if isinstance(event, Steer)]
        name = f"band of {recipe.name} {replace(recipe.params, speed=0, steps=0)} {changes}"
        if band := background.want(
            name, last, partial(_fill_band, recipe, column, last), keep_stale=True
        ):  # it stays while the axis grows
            del curves[len(session.runs) :]  # the band is for the main curve, and the others would crowd it
            curves.append(Curve(f"median of {band.seeds}", Role.MEDIAN, band.steps, band.median, main.is_share))
            curves.append(Curve("10–90%", Role.BAND, band.steps, band.high, main.is_share, band.low))
    for label, value in edited.view.references():
        curves.append(
            Curve(f"{label} {main.text(value)}", Role.REFERENCE, np.array([0, end]), np.full(2, value), main.is_share)
        )
    if session.previous:
        curves.append(curve("previous", Role.PREVIOUS, session.previous.until(end), column, main))
    marks = tuple((event.step, str(event)) for event in edited.recipe.until(edited.step))
    return Chart(tuple(curves), end, marks, min(run.view.chart_floor() for run in session.runs))
