"""Where compiled kernels are kept, and what tells their sources apart. It needs no numba."""

import hashlib
import os
import stat
from functools import cache
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent.parent
_USER = os.geteuid() if os.name == "posix" else 0


@cache
def source_digest(part: Path) -> bytes:
    sources = sorted(part.rglob("*.py")) if part.is_dir() else [part]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


def cache_folder() -> Path:
    """A folder of this user's, since NUMBA_CACHE_DIR may be shared."""
    base = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("cla-tui")
    return Path(base) / f"kernels-{_USER}"


def read_own(path: Path) -> bytes:
    """Loading a kernel runs its code, so it must be a file that nobody else could have written."""
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if os.name == "posix" and (status.st_uid != _USER or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)):
            raise PermissionError(path)
        return file.read()
