"""Reporting on work that takes a while."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Told the share of some work that is done. It may raise to stop the work."""


def no_progress(share: float) -> None:
    pass
