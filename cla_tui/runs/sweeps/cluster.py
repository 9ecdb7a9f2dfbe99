"""A sweep's jobs on a Dask cluster."""

import hashlib
import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, option, plain, quoted
from cla_tui.core.files import reason
from cla_tui.runs.sweeps.workers import T, Workers, packed

_CONNECT_SECONDS = 5
_LEAST_WIDTH = 4
_MEND = "Install this same cla-tui on every worker."


@cache
def code_digest() -> str:
    """Two builds can share a version number and still give other results."""
    package = Path(__file__).parents[2]
    sources = sorted(path.read_bytes().splitlines() for path in package.rglob("*") if path.suffix == ".py")
    return hashlib.sha256(repr(sources).encode()).hexdigest()


def _if_alike(digest: str, call: bytes) -> Any:
    if digest != code_digest():
        raise InputError(f"A Dask worker has another version of cla-tui, so its results could differ. {_MEND}")
    return pickle.loads(call)


class _Cluster(Workers):
    def __init__(self, client: Any, tell: Callable[[str], None]) -> None:
        self._client, self._executor, self._tell = client, client.get_executor(pure=False), tell
        self._is_empty = False
        self.look_after()

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._executor.submit(pickle.loads, packed(_if_alike, code_digest(), packed(work, *arguments)))

    def look_after(self) -> None:
        if self._client.status != "running":
            raise ConnectionError
        threads = sum(self._client.nthreads().values())
        if not threads and not self._is_empty:
            self._tell("The Dask cluster has no workers. Waiting for one.")
        self.width, self._is_empty = max(threads, _LEAST_WIDTH), not threads


@contextmanager
def _quietly() -> Iterator[None]:
    """Dask logs a traceback for each fault that we then put in a sentence."""
    logger = logging.getLogger("distributed")
    loggers = [logger, logger.getChild("client")]
    levels = [each.level for each in loggers]
    for each in loggers:
        each.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for each, level in zip(loggers, levels, strict=True):
            each.setLevel(level)


@contextmanager
def cluster_workers(address: str, tell: Callable[[str], None]) -> Iterator[Workers]:
    """`tell` gets what the user should know meanwhile."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(f'{option("scheduler")} needs the dask extra: in a clone, run pip install ".[dask]"') from None
    with _quietly():
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach the Dask scheduler {quoted(address)}: {reason(error)}.") from None
        try:
            yield _Cluster(client, tell)
        except InputError:
            raise
        except ImportError as error:
            raise InputError(f"A Dask worker cannot run the sweep: {plain(error)}. {_MEND}") from None
        except KilledWorker:
            raise InputError("A run killed every Dask worker that took it, perhaps for lack of memory.") from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InputError(f"The link to the Dask scheduler {quoted(address)} was lost.") from None
        finally:
            with suppress(OSError):
                client.close()
