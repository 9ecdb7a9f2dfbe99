"""Slow figures, worked out on threads of their own while the run goes on."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from cla_tui.core.progress import Progress
from cla_tui.core.view import Later

T = TypeVar("T")

Report = Callable[[Any], None]
"""Takes a result so far, or None if there is nothing new. It raises when the work is no longer wanted."""

_REST_SECONDS = 0.5  # between two results of a figure that keeps changing


class _UnwantedError(Exception):
    pass


@dataclass
class _Job:
    key: object
    result: Any = None
    is_over: bool = False
    is_wanted: bool = True


class Background:
    def __init__(self, changed: Callable[[], None], failed: Callable[[Exception], None]) -> None:
        self._changed, self._failed = changed, failed
        self._jobs: dict[str, _Job] = {}

    def want(self, name: str, key: object, work: Callable[[Report], Any], *, keep_stale: bool = False) -> Any:
        """The result so far for this key, or None. A new key under the same name stops the old work."""
        job = self._jobs.get(name)
        if job is None or (job.key != key and (job.is_over or not keep_stale)):
            self._jobs[name] = job = _Job(key, job.result if job and keep_stale else None)
            threading.Thread(target=self._run, args=(name, job, work, keep_stale), daemon=True).start()
        job.is_wanted = True
        return job.result

    def for_view(self, prefix: str) -> Later:
        def later(name: str, key: object, work: Callable[[Progress], T], *, keep_stale: bool = False) -> T | None:
            return self.want(prefix + name, key, lambda report: work(lambda share: report(None)), keep_stale=keep_stale)

        return later

    def stop_unwanted(self) -> None:
        """Those that nobody has asked for since the last call."""
        self._jobs = {name: job for name, job in self._jobs.items() if job.is_wanted}
        for job in self._jobs.values():
            job.is_wanted = False

    def stop(self) -> None:
        self._jobs = {}

    def _run(self, name: str, job: _Job, work: Callable[[Report], Any], rests: bool) -> None:
        def report(result: Any) -> None:
            if self._jobs.get(name) is not job:
                raise _UnwantedError
            if result is not None:
                job.result = result
                self._changed()

        try:
            report(work(report))
            if rests:
                time.sleep(_REST_SECONDS)
                job.is_over = True
                self._changed()
        except _UnwantedError:
            pass
        except Exception as error:
            self._failed(error)
