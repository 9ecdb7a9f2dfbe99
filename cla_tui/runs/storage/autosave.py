"""The open runs, kept in the user's state folder so that a dropped link loses nothing.

Each app writes files of its own, named OWNER-ROLE.npz. Their times put them in order, the run in view first.
"""

import json
import os
import re
import shlex
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import reason
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.settings import Setting
from cla_tui.runs.sources import open_source
from cla_tui.runs.storage.saved import SavedRun, write_saved

MAX_FOLDER_BYTES = 256 << 20
MAX_FILES = 100
_ABANDONED_SECONDS = 3600
_NAME = re.compile(
    r"(?P<owner>\d{8}-\d{6}-[0-9a-f]+)-(?:(?P<stack>undo|redo)(?P<age>\d+)_)?(?P<a>a_)?(?P<slot>[\w-]+)\.npz"
)
_CUT_OFF = ".cut-off"  # the ending of an empty file that marks its owner as having lost its terminal


class Role(NamedTuple):
    """Where a run was in the app."""

    slot: str
    stack: str = ""  # undo or redo, if that would bring it back
    age: int = 0  # its depth there
    is_baseline: bool = False  # it is the A of two runs side by side

    def __str__(self) -> str:
        return f"{self.stack}{self.age}_" * bool(self.stack) + "a_" * self.is_baseline + self.slot


class Entry(NamedTuple):
    role: Role
    saved: SavedRun


class File(NamedTuple):
    path: Path
    owner: str
    role: Role
    written: float


def folder() -> Path:
    return Path(platformdirs.user_state_dir("cla-tui")) / "runs"


def _newest_first() -> list[tuple[Path, os.stat_result]]:
    found = []
    with suppress(OSError):
        for path in folder().iterdir():
            with suppress(OSError):  # another app may be tidying too
                found.append((path, path.stat()))
    return sorted(found, key=lambda entry: -entry[1].st_mtime_ns)


def files() -> list[File]:
    """The newest first."""
    matches = ((path, status, _NAME.fullmatch(path.name)) for path, status in _newest_first())
    return [
        File(path, m["owner"], Role(m["slot"], m["stack"] or "", int(m["age"] or 0), bool(m["a"])), status.st_mtime)
        for path, status, m in matches
        if m
    ]


class Summary(NamedTuple):
    name: str
    problem: str
    step: int


def summary(path: Path) -> Summary | None:
    """From the header alone, so it is quick and runs no code. None if that is damaged."""
    try:
        with np.load(path) as arrays:
            header = json.loads(arrays["header"].tobytes())
        return Summary(str(header["name"]), str(header["params"]["problem"]), int(header["step"]))
    except Exception:  # zipfile, NumPy and JSON each have their own
        return None


def cut_off() -> File | None:
    """The run that was in view when the last app lost its terminal, unless another app has saved since."""
    latest = next(iter(files()), None)
    return latest if latest and os.path.lexists(folder() / f"{latest.owner}{_CUT_OFF}") else None


def resume_command(own_problem: str = "") -> str:
    return plain(shlex.join(["cla-tui", *filter(None, [own_problem]), "--resume"]))


@dataclass
class Resumed:
    entries: list[Entry] = field(default_factory=list)
    sources: list[File] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)  # about the runs that did not open


def _open_all(some: Sequence[File], overrides: Sequence[Setting], resumed: Resumed) -> None:
    named = [setting for setting in overrides if setting.key == "problem"]
    for file in some:
        is_own = file.role.slot == "own"
        if is_own and not named and (its := summary(file.path)):
            resumed.complaints.append(f"A run of {plain(its.problem)} needs its code: {resume_command(its.problem)}")
            continue
        try:
            saved = open_source(file.path, named * is_own)
        except InputError as error:
            resumed.complaints.append(str(error))
            continue
        if not resumed.entries and (changes := [setting for setting in overrides if setting not in named]):
            saved = open_source(file.path, [*named * is_own, *changes])
        resumed.entries.append(Entry(file.role, saved))
        resumed.sources.append(file)


def resume(overrides: Sequence[Setting]) -> Resumed:
    """The runs of the last app that left any that open. The overrides are for the one that comes into view.

    A run of the user's own problem opens only if they name it, and then it is the last app with such a run.
    """
    found, resumed = files(), Resumed()
    problem = next((Path(setting.value).name for setting in overrides if setting.key == "problem"), None)

    def is_wanted(file: File) -> bool:
        its = summary(file.path) if problem and file.role.slot == "own" else None
        return not problem or (its is not None and Path(its.problem).name == problem)

    for owner in dict.fromkeys(file.owner for file in found if is_wanted(file)):
        some = [file for file in found if file.owner == owner]
        _open_all(sorted(some, key=lambda file: bool(file.role.stack) or not is_wanted(file)), overrides, resumed)
        waits_for_code = not problem and some[0].role.slot == "own" and summary(some[0].path) is not None
        if resumed.entries or waits_for_code:
            break
    resumed.complaints = list(dict.fromkeys(resumed.complaints))
    if not resumed.entries:
        whose = f" of {plain(problem)}" if problem else ""
        raise InputError(" ".join(resumed.complaints[:3]) or f"There is no run{whose} to resume in {plain(folder())}.")
    return resumed


class Autosave:
    def __init__(self, resumed: Sequence[File] = ()) -> None:
        """The files that it was resumed from go once it has written its own, so that none is kept twice."""
        self.owner = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"
        self._superseded = set(resumed)
        self._written: dict[Path, tuple[Recipe, int]] = {}

    def write(self, entries: Sequence[Entry], *, is_cut_off: bool = False, before: File | None = None) -> None:
        """The first is written first, in case time runs out. With `before`, they count as older than that file."""
        if not entries:
            return
        now, written = before.written - 1 if before else time.time(), {}
        try:
            folder().mkdir(parents=True, exist_ok=True, mode=0o700)
            for rank, (role, saved) in enumerate(entries):
                path = folder() / f"{self.owner}-{role}.npz"
                written[path] = saved.recipe, saved.step
                if self._written.get(path) != written[path] or not path.exists():  # another app may have pruned it
                    self._written.pop(path, None)
                    write_saved(path, saved, is_private=True)
                os.utime(path, (now, now - rank / 1000))
            if is_cut_off:
                (folder() / f"{self.owner}{_CUT_OFF}").touch()
        except OSError as error:
            raise InputError(f"Cannot write {plain(folder())}: {reason(error)}.") from None
        self._written = written
        self._tidy()

    def _tidy(self) -> None:
        found = {file.path: file for file in files()}
        owners, used, count = {file.owner for file in found.values()}, 0, 0
        for path, status in _newest_first():
            if path in self._written:
                is_surplus = False
            elif file := found.get(path):
                is_over = used + status.st_size > MAX_FOLDER_BYTES or count >= MAX_FILES
                is_surplus = is_over or file.owner == self.owner or file in self._superseded
            else:
                is_abandoned = path.suffix == ".part" and time.time() - status.st_mtime > _ABANDONED_SECONDS
                is_surplus = is_abandoned or (path.suffix == _CUT_OFF and path.stem not in owners)
            if is_surplus:
                with suppress(OSError):
                    path.unlink()
            elif path in found:
                used, count = used + status.st_size, count + 1
