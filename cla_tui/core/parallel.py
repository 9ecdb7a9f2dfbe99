"""Spreading kernels over cores. They release the GIL, so threads are enough."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from cla_tui.core.parameters import Whole

Item = TypeVar("Item")
Result = TypeVar("Result")

JOBS = Whole(1, 256)


@cache
def cpu_quota(root: Path = Path("/")) -> float:
    """In cores. A container sees all of its host's, but Linux's control groups may let it use only a few."""
    groups, quota = root / "sys/fs/cgroup", math.inf
    own = Path()
    with suppress(OSError, IndexError):
        own = Path((root / "proc/self/cgroup").read_text().split("0::/")[1].splitlines()[0])
    version_2 = [[groups / group / "cpu.max"] for group in (own, *own.parents)]
    for files in (*version_2, [groups / "cpu" / f"cpu.cfs_{name}_us" for name in ("quota", "period")]):
        with suppress(OSError, ValueError):  # no limit is spelled "max" or -1
            allowed, period = map(int, " ".join(file.read_text() for file in files).split())
            quota = min(quota, allowed / period) if allowed > 0 else quota
    return quota


def job_count(jobs: int | None) -> int:
    """By default, one job for each core that this process may use."""
    if jobs is not None:
        return JOBS.check("jobs", jobs)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min(cores, cpu_quota()))


def in_order(work: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> Iterator[Result]:
    """Like `map`. It reads only a little ahead, so there may be any number of items, and stopping early is quick."""
    if jobs == 1:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(jobs)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 4 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
