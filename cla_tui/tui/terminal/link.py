"""Lets the link set the frame rate.

SSH buffers megabytes, so a write that returns proves nothing. Each frame ends with a query that the terminal answers
once it has drawn that far. Frames go out while the unanswered bytes fit in the link, with little left to queue.
"""

import math
from collections import deque
from typing import NamedTuple

QUERY = "\x1b[6n"
BLIND_KBIT = 1000
"""The budget where the answers say nothing about the link."""

_PROBE_GAIN, _QUEUE_SECONDS = 1.15, 0.025  # room to find more speed, paid for in delay
_MEMORY_SECONDS = 2.0
_SLOWEST_RATE = 4000  # bytes a second


class _Query(NamedTuple):
    time: float
    sent: int  # bytes written before it
    delivered: int  # bytes known to have arrived when it was sent
    size: int  # of the frame before it


class Link:
    """All times are in seconds, from one clock. `sent` is the count of all bytes written so far."""

    def __init__(self, kbit: float | None) -> None:
        self._budget = kbit
        self._queries: deque[_Query] = deque()
        self._rates: deque[tuple[float, float]] = deque()
        self._round_trips: deque[float] = deque(maxlen=8)
        self._delivered = self._paid = 0
        self._paid_until = self._last_heard = self._next_probe = 0.0
        self._silences = 0

    @property
    def is_awaiting(self) -> bool:
        return bool(self._queries and self._round_trips)

    def _is_blind(self) -> bool:
        return not self._round_trips or self._silences >= 2

    def _rate(self) -> float:
        return max((rate for _, rate in self._rates), default=0)

    def _give_up_time(self) -> float:
        """When the oldest answer counts as lost."""
        oldest = self._queries[0]
        transit = (oldest.sent - self._delivered) / max(self._rate() / 4, _SLOWEST_RATE)
        patience = 0.4 + 3 * min(self._round_trips) if self._round_trips else 2.0
        return max(oldest.time, self._last_heard) + patience + min(transit, 10)

    def delay(self, now: float, sent: int) -> float:
        """How long until a frame may go, if no answer comes first."""
        if self._queries and now >= self._give_up_time():
            self._delivered, self._silences = self._queries[-1].sent, self._silences + 1
            self._queries.clear()
        if kbit := self._budget or (BLIND_KBIT if self._is_blind() else None):
            self._paid_until = max(self._paid_until, now - 0.05) + (sent - self._paid) / (125 * kbit)
        self._paid, ready = sent, self._paid_until
        if self._queries and not self._is_blind():
            shortest = min(self._round_trips)
            if sent - self._delivered > self._rate() * (_PROBE_GAIN * shortest + _QUEUE_SECONDS):
                ready = max(ready, self._give_up_time())
        return max(ready - now, 0)

    def query(self, now: float, sent: int) -> str:
        """What to write after a frame."""
        if self._queries and self._is_blind():
            return ""
        size = sent - (self._queries[-1].sent if self._queries else self._delivered)
        self._queries.append(_Query(now, sent + len(QUERY), self._delivered, size))
        return QUERY

    def probe(self, now: float, sent: int) -> str:
        """What to write before a frame: now and then, a query that times the round trip of the empty link."""
        if self._queries or now < self._next_probe:
            return ""
        self._next_probe = now + _MEMORY_SECONDS
        return self.query(now, sent)

    def answered(self, now: float) -> None:
        self._last_heard = now
        if not self._queries:
            return
        query, self._silences = self._queries.popleft(), 0
        seconds, shortest = max(now - query.time, 1e-4), min(self._round_trips, default=math.inf)
        if query.sent - query.delivered <= len(QUERY) or seconds < shortest:
            self._round_trips.append(seconds)
        # What got through is one measure of the link. How little this frame added to the round trip is another,
        # which finds room that is not yet in use.
        carried = (query.sent - query.delivered) / seconds
        room = min(query.size / max(seconds - shortest, 1e-4), 2 * carried) if seconds > shortest else carried
        self._delivered = query.sent
        while self._rates and self._rates[0][0] < now - _MEMORY_SECONDS:
            self._rates.popleft()
        self._rates.append((now, max(carried, room)))
