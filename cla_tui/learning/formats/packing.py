"""What may be wrapped around a file's contents: gzip, and a spreadsheet's hint."""

import gzip
import io
import re
import zlib
from pathlib import PurePath

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import MAX_FILE_BYTES, reason


def ending(name: str) -> str:
    """The ending that picks the format: `.col` for `G.COL.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def unpacked(data: bytes, name: str) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The gzip file {plain(name)} is damaged: {reason(error)}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{plain(name)} unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MB.")
    return data


def without_hint(text: str) -> str:
    """A first line such as `sep=;` becomes a blank one, so that the others keep their numbers."""
    hint = re.match(r'(?i)"?sep=."? *$', text[:20].partition("\n")[0])
    return text[hint.end() :] if hint else text
