"""The `.npz` of a saved run, read without trusting it."""

import io
import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import read_bytes
from cla_tui.core.parameters import Whole
from cla_tui.core.types import Array
from cla_tui.runs.storage.migrations import current_version, migrated_inputs

FORMAT = "cla-tui run"
MAX_BYTES = 2 << 30
MAX_HEADER_BYTES = 32 << 20
_UNPACKED_BYTES = 64 << 20  # we store arrays uncompressed, so they never add up to much more than their file


class Archive:
    def __init__(self, path: str) -> None:
        self.name, data = plain(path), read_bytes(path, MAX_BYTES)
        self._allowance = max(len(data), _UNPACKED_BYTES)
        with self.distrusted():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            self.names = [name.removesuffix(".npy") for name in self._zip.namelist()]
            header = json.loads(self.array("header", MAX_HEADER_BYTES).tobytes())
            if header["format"] != FORMAT:
                raise ValueError("it has another format")
            self.version = Whole(1, 1 << 30).check("version", header["version"])
        if self.version > current_version():
            raise InputError(
                f"{self.name} has format version {self.version}, from a newer cla-tui. Upgrade to open it."
            )
        with self.distrusted():
            files = {key: self.array(f"file_{key}").tobytes() for key in header["files"]}
            self.header, self.files = migrated_inputs(header, files, self.version)

    @contextmanager
    def distrusted(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # zipfile, zlib, NumPy and JSON each have their own
            detail = plain(error)[:200].rstrip(".")
            raise InputError(f"{self.name} is damaged, or is not a run saved by cla-tui ({detail}).") from None

    def array(self, name: str, limit: int = MAX_BYTES) -> Array:
        """Its size is checked before anything is allocated for it."""
        with self._zip.open(f"{name}.npy") as file:
            np.lib.format.read_magic(file)
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
            size = math.prod(shape) * dtype.itemsize
            if not 0 <= size <= min(limit, self._allowance):
                raise ValueError(f"the array {name} is too large: {shape}")
            self._allowance -= size
            file.seek(0)
            return np.lib.format.read_array(file, allow_pickle=False)
