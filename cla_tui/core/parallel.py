"""Spreading kernels over cores. They release the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from cla_tui.core.parameters import Whole

Item = TypeVar("Item")
Result = TypeVar("Result")

JOBS = Whole(1, 256)


def job_count(jobs: int | None) -> int:
    """By default, one job for each core that this process may use."""
    if jobs is not None:
        return JOBS.check("jobs", jobs)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
