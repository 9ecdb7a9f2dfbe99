"""Slow figures, worked out on threads of their own while the run goes on."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Report = Callable[[Any], None]
"""Takes a result so far, or None if there is nothing new. It raises when the work is no longer wanted."""


class _UnwantedError(Exception):
    pass


@dataclass
class _Job:
    key: object
    result: Any = None


class Background:
    def __init__(self, changed: Callable[[], None], failed: Callable[[Exception], None]) -> None:
        self._changed, self._failed = changed, failed
        self._jobs: dict[str, _Job] = {}

    def want(self, name: str, key: object, work: Callable[[Report], Any]) -> Any:
        """The result so far for this key, or None. A new key under the same name stops the old work."""
        if name not in self._jobs or self._jobs[name].key != key:
            self._jobs[name] = _Job(key)
            threading.Thread(target=self._run, args=(name, self._jobs[name], work), daemon=True).start()
        return self._jobs[name].result

    def keep_only(self, names: set[str]) -> None:
        self._jobs = {name: job for name, job in self._jobs.items() if name in names}

    def _run(self, name: str, job: _Job, work: Callable[[Report], Any]) -> None:
        def report(result: Any) -> None:
            if self._jobs.get(name) is not job:
                raise _UnwantedError
            if result is not None:
                job.result = result
                self._changed()

        try:
            report(work(report))
        except _UnwantedError:
            pass
        except Exception as error:
            self._failed(error)
