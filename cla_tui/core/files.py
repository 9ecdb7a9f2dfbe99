"""Reading users' files within a limit, and writing them without losing what was there."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cla_tui.core.errors import InputError, plain

MAX_FILE_BYTES = 256 << 20

_BARE_UTF_16 = rb"\0?([\t-~]\0){4}"
_ENDINGS = {
    "a saved run": ".npz",
    "Python code": ".py .ipynb",
    "a preset": ".toml",
    "a graph": ".col .mtx .graphml .gml .edgelist .edges",
    "a map": ".map",
    "a picture": ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .pbm .pgm .ppm .svg .pdf",
    "a binary file": ".npy .gz .zip .xls .xlsx .docx .parquet",
}

_drafts: set[Path] = set()


def read_bytes(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = b"" if os.fstat(file.fileno()).st_size > limit else file.read(limit + 1)
            too_large = max(len(data), os.fstat(file.fileno()).st_size) > limit
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot read {plain(path)}: {reason(error)}.") from None
    if too_large:
        raise InputError(f"{plain(path)} is larger than the limit of {limit >> 20} MB.")
    return data


def decode(data: bytes, name: str) -> str:
    """UTF-8 text. Stray bytes, as in a comment from another code page, become replacement marks."""
    if b"\0" in data:
        is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or re.match(_BARE_UTF_16, data)
        what = (
            "is not UTF-8 text, but UTF-16. Save it as UTF-8" if is_utf_16 else "is a binary file, but text is needed"
        )
        raise InputError(f"{plain(name)} {what}.")
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def reason(error: Exception) -> str:
    return plain(getattr(error, "strerror", None) or error)


def located(path: str | Path) -> Path:
    """The file that a path means, with `~` and links followed."""
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (these never raise)


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".cla-tui-{os.urandom(6).hex()}.part")


def is_stream(path: Path) -> bool:
    is_descriptor = str(path).startswith(("/dev/std", "/dev/fd/"))  # whatever it is redirected to
    return is_descriptor or (path.exists() and not path.is_file() and not path.is_dir())


@contextmanager
def _reporting_write_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {plain(path)}: {reason(error)}.") from None


def check_ending(path: str | Path, suffix: str) -> None:
    if not str(path).lower().endswith(suffix):
        raise InputError(f"Cannot write {plain(path)}: use a name that ends in {suffix}.")


def check_text_ending(path: str | Path) -> None:
    """Text under such a name is a slip, and would destroy the file that has it."""
    suffix = Path(path).suffix.lower()
    for kind, endings in _ENDINGS.items():
        if suffix in endings.split():
            raise InputError(f"Cannot write {plain(path)}: {suffix} is the ending of {kind}. Use .txt or .csv.")


def check_writable(path: str | Path) -> None:
    """Fail now rather than after the work."""
    with _reporting_write_errors(path):
        if is_stream(Path(path)):
            return
        target = located(path)
        if target.is_dir():
            raise IsADirectoryError("it is a folder")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("it is read-only")
        draft = _draft_beside(target)
        draft.touch()
        draft.unlink()


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, even if the process is killed."""
    with _reporting_write_errors(path):
        if is_stream(Path(path)):  # renaming would replace /dev/stdout or a named pipe itself
            with Path(path).open("ab") as stream:
                yield stream
            return
        target = located(path)
        draft = _draft_beside(target)
        _drafts.add(draft)
        try:
            with draft.open("wb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
            _drafts.discard(draft)


@contextmanager
def appending(path: str | Path) -> Iterator[BinaryIO]:
    with _reporting_write_errors(path), Path(path).expanduser().open("ab") as file:
        yield file


def discard_drafts() -> None:
    """For a process that exits while other threads are still writing."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()
