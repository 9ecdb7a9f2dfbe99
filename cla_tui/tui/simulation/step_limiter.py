"""Keeping a run to so many steps a second, and measuring what it reaches."""

import math
import time
from collections import deque

_LONGEST_CATCH_UP = 0.25  # seconds of steps that are made up after a delay
_SHORTEST_WAIT = 0.002
_MEASURED_SECONDS = 1.5


class StepLimiter:
    def __init__(self) -> None:
        self._owed = self._clock = 0.0
        self._readings: deque[tuple[float, int]] = deque()  # a time, and the steps taken by then

    def rest(self) -> None:
        """The time until the next `due` earns no steps."""
        self._owed = 0
        self._readings.clear()

    def due(self, steps_a_second: float) -> tuple[float, float]:
        """How many steps are due, and if none is, how long until one is."""
        now = time.monotonic()
        elapsed, self._clock = now - self._clock, now
        if not self._readings:
            self._readings.append((now, 0))
            elapsed = 0
        if steps_a_second == math.inf:
            return math.inf, 0
        self._owed = min(self._owed + elapsed * steps_a_second, 1 + steps_a_second * _LONGEST_CATCH_UP)
        return math.floor(self._owed), max((1 - self._owed) / steps_a_second, _SHORTEST_WAIT)

    def took(self, steps: int) -> None:
        now, self._owed = time.monotonic(), max(self._owed - steps, 0)
        self._readings.append((now, self._readings[-1][1] + steps))
        while len(self._readings) > 2 and self._readings[1][0] < now - _MEASURED_SECONDS:
            self._readings.popleft()

    @property
    def speed(self) -> float:
        if len(self._readings) < 2:
            return 0
        (began, first), (ended, last) = self._readings[0], self._readings[-1]
        return (last - first) / (ended - began)
