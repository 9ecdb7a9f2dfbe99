"""Takes snapshots of the runs in view."""

import time

from cla_tui.core.abilities import Paintable
from cla_tui.core.panels import Network
from cla_tui.core.view import Inspection
from cla_tui.render.drawings.chart import Chart
from cla_tui.tui.simulation.background import Background
from cla_tui.tui.simulation.chart_builder import build_chart, charted
from cla_tui.tui.simulation.run_controller import RunController
from cla_tui.tui.simulation.snapshot import Frame, Inspected, RunState, Snapshot

_CHART_SECONDS = 0.25  # plotext is slow, so a moving chart is rebuilt only this often


class SnapshotBuilder:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._frame = Frame()
        self._charted: tuple[float, object] = 0.0, None

    def snapshot(self, controller: RunController, *, with_frame: bool, fresh_chart: bool) -> Snapshot:
        """Without a new frame it carries the last one."""
        session, open_runs = controller.session, controller.open_runs
        for number, run in enumerate(session.runs):
            run.view.later = self._background.for_view(f"{open_runs.showings} {number} ")
        activity, inspected = session.activity, self._inspected(controller)
        notes = self._notes(controller)
        if with_frame:
            self._frame = self._new_frame(controller, inspected, fresh_chart)
        latest = {
            run: (run.before() if session.phase == 0 and not activity else run.model).latest for run in session.runs
        }
        return Snapshot(
            runs=tuple(RunState(run.recipe, run.model.params, run.step) for run in session.runs),
            step=min(run.step for run in session.runs) if session.is_traveling else session.step,
            paused=controller.paused,
            tabs=open_runs.tabs,
            slot=open_runs.slot,
            speed=0 if controller.paused else session.speed,
            position=session.players()[-1].position() if session.edited.view.is_playback else "",
            stage=session.stage,
            activity=activity,
            readings={label: run.model.metrics[at].text(latest[run][at]) for label, _, run, at in charted(session)},
            notes=notes,
            inspected=inspected,
            frame=self._frame,
        )

    @staticmethod
    def _notes(controller: RunController) -> tuple[str, ...]:
        runs = controller.session.runs
        if len(runs) == 1:
            return tuple(runs[0].view.notes())
        one, other = (run.view.notes() for run in runs)
        return (
            *(f"A: {note}" for note in one if note not in other),
            *(f"B: {note}" for note in other if note not in one),
            *(note for note in one if note in other),
        )

    @staticmethod
    def _inspected(controller: RunController) -> Inspected | None:
        if not (cursor := controller.camera.cursor):
            return None
        run, brush, activity = controller.session.edited, controller.brush, controller.session.activity
        inspection = Inspection("Inspector", (activity,)) if activity else run.view.inspect(*cursor, run.before)
        history = () if activity else run.recent_chances(*cursor)
        controller.session.catch_up()
        return Inspected(inspection, history, isinstance(run.model, Paintable), str(brush), bool(brush.choices))

    def _new_frame(self, controller: RunController, inspected: Inspected | None, fresh_chart: bool) -> Frame:
        session, drawings, remarks = controller.session, {}, {}
        for number, run in enumerate(session.runs):
            for at, panel in enumerate(run.view.panels(run.model.params)):
                is_ahead = session.phase is not None and panel.phase > session.phase and not session.activity
                if area := controller.sizes.areas.get(key := (number, panel.name)):
                    view = run.view_before() if is_ahead else run.view
                    if (content := view.content(panel.name)) is not None:
                        is_first = at == 0 or panel.name == controller.sizes.active
                        # A's graph may have other nodes than the one that is inspected.
                        marked = None if isinstance(content, Network) and run is not session.edited else inspected
                        drawings[key] = controller.camera.drawing(panel, content, area, marked, is_first=is_first)
                    remarks[key] = view.remark(panel.name) if content is not None else "working it out..."
        chart = self._chart(controller, fresh_chart)
        return Frame(drawings, remarks, chart)

    def _chart(self, controller: RunController, fresh: bool) -> Chart | None:
        session, now = controller.session, time.monotonic()
        is_moving = not controller.paused and not session.stage
        steps = [run.step for run in session.runs]
        if not fresh and (steps == self._charted[1] or (is_moving and now < self._charted[0] + _CHART_SECONDS)):
            return self._frame.chart
        self._charted = now, steps
        chart = build_chart(session, controller.sizes.chart_points, self._background, with_band=controller.shows_band)
        self._background.stop_unwanted()  # by now every panel and the chart have asked for what they need
        return chart
