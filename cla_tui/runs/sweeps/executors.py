"""Where a sweep's runs go: to this machine's cores, or to a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.files import reason
from cla_tui.core.parallel import job_count


def _serve(parent: int) -> None:
    """The parent sees to Ctrl+C, and a worker whose parent was killed must not stay behind."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    """Not threads: a short run spends much of its time in Python, and so does a user's own problem."""
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _serve, (os.getpid(),))
    try:
        yield pool
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        if isinstance(error, BrokenExecutor):
            raise InputError("A worker was killed, perhaps for lack of memory. Try fewer --jobs.") from None
        raise
    finally:
        pool.shutdown()


@contextmanager
def executor_for(jobs: int | None, scheduler: str | None) -> Iterator[tuple[Executor | None, int]]:
    """An executor, or None for this thread, and how many runs it takes at once."""
    if scheduler is None:
        if (jobs := job_count(jobs)) == 1:
            yield None, 1
        else:
            with _processes(jobs) as pool:
                yield pool, jobs
        return
    if jobs is not None:
        raise InputError("--jobs has no effect with --scheduler: the cluster decides. Leave one out.")
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs the dask extra: in a clone, run pip install ".[dask]"') from None
    try:
        client = Client(scheduler, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach the Dask scheduler {quoted(scheduler)}: {reason(error)}.") from None
    with client:
        yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 4)
