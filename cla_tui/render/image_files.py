"""Writing an image with as much of its depth, color and transparency as the file's format holds."""

import io
import struct
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import reason, replacing
from cla_tui.core.types import Array

_HOLD_OPACITY = ("PNG", "TIFF", "WEBP", "AVIF", "TGA", "JPEG2000", "GIF")
_OPTIONS: dict[str, dict[str, Any]] = {  # the defaults would put noise back into a cleaned photo
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": {"lossless": True, "method": 0, "quality": 25},
    "AVIF": {"quality": 95},
}
_LARGE = 2_000_000  # pixels, past which harder compression is not worth the wait


def image_format(path: str | Path) -> str:
    """Fails for a name that Pillow cannot write a picture to."""
    try:
        name = Image.registered_extensions()[Path(path).suffix.lower()]
        if name in ("ICO", "ICNS"):  # these would resize it
            raise ValueError
        Image.new("RGB", (16, 16)).save(io.BytesIO(), name)
    except (KeyError, OSError, ValueError):
        raise InputError(f"Cannot write an image to {plain(path)}: use a name that ends in .png, say.") from None
    return name


def _fitted(values: Array, dtype: type[np.uint8 | np.uint16]) -> Array:
    """Whole numbers that fit stay as they are, and 0 to 1 is black to white. Others are spread over the range."""
    top, planes = np.iinfo(dtype).max, np.atleast_3d(values)
    if values.dtype == dtype:
        return planes
    parts: list[Array] = []
    for part in np.split(planes, [3 if planes.shape[2] >= 3 else 1], axis=2):  # the colors, then any opacity
        finite = part[np.isfinite(part)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0, 1)
        if low >= 0 and high <= 1:
            low, high = 0, 1
        elif parts:
            low = 0
        elif values.dtype.kind != "f" and low >= 0 and top >> 8 < high <= top:
            low, high = 0, top
        parts.append(
            np.rint(np.nan_to_num((part - np.float64(low)) / (high - low or 1)).clip(0, 1) * top).astype(dtype)
        )
    return np.concatenate(parts, axis=2)


def _write_deep_png(file: BinaryIO, planes: Array) -> None:
    """Pillow writes 16 bits only in opaque gray."""
    height, width, channels = planes.shape
    lines = planes.astype(">u2").reshape(height, -1).view(np.uint8)
    filtered = np.pad(np.diff(lines, axis=0, prepend=np.uint8(0)), ((0, 0), (1, 0)), constant_values=2)  # "Up"
    header = struct.pack(">IIBB3x", width, height, 16, (0, 4, 2, 6)[channels - 1])
    file.write(b"\x89PNG\r\n\x1a\n")
    for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(filtered.tobytes(), 1), b"IEND"):
        file.write(struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)))


def _write_deep_tiff(file: BinaryIO, values: Array) -> None:
    import tifffile

    channels, tiff = np.atleast_3d(values).shape[2], io.BytesIO()  # it seeks, which a pipe cannot
    opacity = ["unassalpha"] if channels in (2, 4) else None
    tifffile.imwrite(tiff, values, photometric="rgb" if channels > 2 else "minisblack", extrasamples=opacity)
    file.write(tiff.getbuffer())


def _write(file: BinaryIO, image: Image.Image, name: str) -> None:
    options = _OPTIONS.get(name, {}) | {"icc_profile": image.info.get("icc_profile")}
    if name == "PNG" and image.width * image.height > _LARGE:
        options["compress_level"] = 1
    if image.has_transparency_data and name not in _HOLD_OPACITY:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA")).convert(image.mode.removesuffix("A"))
    if image.mode == "P" and name not in ("PNG", "GIF"):
        image = image.convert("RGB")
    image.save(file, name, **options)


def write_image(path: str | Path, image: Image.Image | Array) -> None:
    """An array is deeper than 8 bits, and is height x width, or has a last axis for color and opacity."""
    name = image_format(path)
    with replacing(path) as file:
        try:
            if isinstance(image, Image.Image):
                _write(file, image, name)
            elif name == "TIFF":
                _write_deep_tiff(file, image)
            elif name == "PNG":
                _write_deep_png(file, _fitted(image, np.uint16))
            else:
                _write(file, Image.fromarray(_fitted(image, np.uint8).reshape(image.shape)), name)
        except ValueError as error:
            raise InputError(f"Cannot write {plain(path)}: {reason(error)}.") from None


def write_animation(path: str | Path, frames: Iterable[Image.Image]) -> None:
    first, *others = frames
    with replacing(path) as file:
        durations = [80] * len(others) + [1500]
        first.save(file, "GIF", save_all=True, append_images=others, duration=durations, loop=0, optimize=False)
