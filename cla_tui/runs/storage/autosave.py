"""The open runs, kept in the user's state folder so that a dropped link loses nothing."""

import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import reason
from cla_tui.runs.settings import Setting
from cla_tui.runs.sources import open_source
from cla_tui.runs.storage.saved import SavedRun, write_saved

MAX_FOLDER_BYTES = 256 << 20
MAX_FILES = 100
_ABANDONED_SECONDS = 3600


def folder() -> Path:
    return Path(platformdirs.user_state_dir("cla-tui")) / "runs"


def _newest_first() -> list[tuple[Path, os.stat_result]]:
    found = []
    with suppress(OSError):
        for path in folder().iterdir():
            with suppress(OSError):  # another app may be tidying too
                found.append((path, path.stat()))
    return sorted(found, key=lambda entry: -entry[1].st_mtime_ns)


def _owner(path: Path) -> str | None:
    match = re.fullmatch(r"(\d{8}-\d{6}-\w+)-\w+\.npz", path.name)
    return match[1] if match else None


def _latest() -> list[Path]:
    """The runs of the app that saved last, with the one that it showed first."""
    paths = [path for path, _ in _newest_first() if _owner(path)]
    if not paths:
        raise InputError(f"There is no run to resume in {plain(folder())}.")
    return [path for path in paths if _owner(path) == _owner(paths[0])]


def resume(overrides: Sequence[Setting]) -> list[SavedRun]:
    """The overrides are for the run that was in view. A run of the user's own problem opens only if they name it."""
    paths, named = _latest(), [setting for setting in overrides if setting.key == "problem"]
    if named:
        paths.sort(key=lambda path: not path.stem.endswith("-own"))
    return [
        open_source(paths[0], overrides),
        *(open_source(path) for path in paths[1:] if not path.stem.endswith("own")),
    ]


class Autosave:
    """Each app writes files of its own."""

    def __init__(self) -> None:
        self._name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"

    def write(self, runs: Sequence[tuple[str, SavedRun]]) -> None:
        """Runs by name, the one in view first. It is written first too, in case time runs out."""
        if not runs:
            return
        try:
            folder().mkdir(parents=True, exist_ok=True, mode=0o700)
            now = time.time()
            for rank, (slot, saved) in enumerate(runs):
                path = folder() / f"{self._name}-{slot}.npz"
                write_saved(path, saved)
                os.utime(path, (now, now - rank / 1000))
        except OSError as error:
            raise InputError(f"Cannot write {plain(folder())}: {reason(error)}.") from None
        self._tidy({f"{self._name}-{slot}.npz" for slot, _ in runs})

    def _tidy(self, current: set[str]) -> None:
        used = 0
        for count, (path, status) in enumerate(_newest_first(), 1):
            used += status.st_size
            is_over = used > MAX_FOLDER_BYTES or count > MAX_FILES
            is_surplus = path.name not in current and (owner := _owner(path)) and (is_over or owner == self._name)
            if is_surplus or (path.suffix == ".part" and time.time() - status.st_mtime > _ABANDONED_SECONDS):
                with suppress(OSError):
                    path.unlink()
