"""Which keys the footer offers, the most useful first."""

from cla_tui.core.view import Form, Playing
from cla_tui.tui.simulation.snapshot import Snapshot


def hinted_keys(snapshot: Snapshot, *, paused: bool, has_hidden_panels: bool) -> list[tuple[str, str]]:
    view, is_split = snapshot.edited.view, len(snapshot.runs) > 1
    plays = issubclass(view, Playing)
    keys: list[tuple[str, str] | bool] = [
        ("space", "run" if paused else "pause"),
        ("n", "next case" if view.is_playback else "step"),
    ]
    if inspected := snapshot.inspected:
        keys[:0] = [
            ("hjkl", "move"),
            inspected.can_paint and ("x", "paint"),
            inspected.can_paint and ("c", "choose"),
            bool(view.pointed_parameter) and ("g", "move goal"),
            ("escape", "leave"),
        ]
        keys += [inspected.can_paint and ("w", "width"), ("b", "back")]
    keys += [
        ("?", "help"),
        ("q", "quit"),
        ("p", "presets"),
        has_hidden_panels and ("tab", "more panels"),
        any(panel.form is Form.DIAGRAM for panel in snapshot.edited.panels) and ("d", "particles"),
        not snapshot.inspected and ("i", "inspect"),
        not view.is_playback and ("v", "one run" if is_split else "compare"),
        plays and ("t", "test a start"),
        not (view.is_playback or snapshot.inspected) and ("b", "back"),
        ("+", "faster"),
        ("-", "slower"),
        ("r", "restart"),
        ("e", "export"),
        ("s", "save"),
        ("z", "maximize"),
        not view.is_playback and ("a", "typical?"),
        (".", "tick" if plays else "part of a step"),
        ("ctrl+p", "commands"),
    ]
    return [key for key in keys if isinstance(key, tuple)]
