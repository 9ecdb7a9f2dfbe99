"""Images as arrays of their own values: height x width, or with a last axis for color and opacity."""

import gzip
import io
import os
import sys
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from cla_tui.core.errors import InputError, plain, quoted
from cla_tui.core.files import MAX_FILE_BYTES, reason
from cla_tui.core.parameters import File
from cla_tui.core.types import Array
from cla_tui.learning.formats.packing import unpacked
from cla_tui.learning.grid import MAX_CELLS, check_size

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFile import ImageFile as OpenedImage

IMAGE_FORMATS = "PNG, JPEG, TIFF, GIF, BMP, WebP or another format that Pillow opens"
ARRAY_MAGIC = b"\x93NUMPY"
_OTHER_BYTE = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}


@dataclass(frozen=True, eq=False)
class Pixels:
    values: Array  # the last of 2 or 4 channels is opacity
    pages: int = 1  # in the file, of which this is the first
    profile: bytes | None = None  # says what colors the values stand for

    def image(self) -> "Image | Array":
        """Deeper values stay an array, since Pillow would hold them only in gray."""
        from PIL import Image

        if self.values.dtype != np.uint8:
            return self.values
        image = Image.fromarray(self.values)
        image.info["icc_profile"] = self.profile
        return image

    def check_single(self, name: str) -> None:
        if self.pages > 1:
            raise InputError(
                f"{plain(name)} has {self.pages:,} pages or frames, but a run takes one picture. "
                "Save the one that you want as a file of its own."
            )


def color_planes(values: Array) -> Array:
    """A view of all but the opacity, as channels x height x width."""
    planes = np.atleast_3d(values).transpose(2, 0, 1)
    return planes[: 3 if len(planes) >= 3 else 1]


def _upright(image: "Image") -> "Image":
    from PIL import ImageOps

    ImageOps.exif_transpose(image, in_place=True)
    return image


def _deep_colors(image: "OpenedImage", data: bytes) -> Array | None:
    """Pillow keeps only the high byte of a 16-bit color. Told the opposite byte order, it gives the low one."""
    from PIL import Image

    arguments = image.tile[0].args if image.tile and image.format in ("PNG", "TIFF") else None
    packing, _, depth = str(arguments[0] if isinstance(arguments, tuple) else arguments).partition(";")
    if packing not in ("RGB", "RGBA", "RGBX", "LA") or not depth.startswith("16"):
        return None
    other = "RGBA" if packing == "LA" else f"{packing};16{_OTHER_BYTE[depth[2]]}"
    with Image.open(io.BytesIO(data)) as again:
        again.tile = [
            tile._replace(args=(other, *tile.args[1:]) if isinstance(tile.args, tuple) else other)
            for tile in again.tile
        ]
        low = np.asarray(_upright(again))
    return np.asarray(_upright(image)).astype(np.uint16) << 8 | (low[..., [1, 1, 1, 3]] if packing == "LA" else low)


def _values(image: "Image", deep_colors: Array | None = None) -> Array:
    from PIL import Image

    if image.mode == "YCbCr":  # Pillow rounds down on the way to RGB, which would darken it
        colors = image.convert("RGB")
        for _ in range(8):  # a channel that is clipped takes no part of the correction
            lost = np.asarray(image.getchannel("Y"), np.int16) - np.asarray(colors.convert("L"))
            colors = Image.fromarray((np.asarray(colors) + lost[..., None]).clip(0, 255).astype(np.uint8))
        return np.asarray(colors)
    if deep_colors is None and not image.mode.startswith(("I", "F")):
        mode = ("L" if Image.getmodebase(image.mode) == "L" else "RGB") + "A" * image.has_transparency_data
        return np.asarray(image if image.mode == mode else image.convert(mode))
    values = np.asarray(image) if deep_colors is None else deep_colors
    if "transparency" not in image.info or values.dtype.kind != "u":
        return values
    is_opaque = (np.atleast_3d(values) != image.info["transparency"]).any(axis=2)
    return np.dstack([values, is_opaque * np.uint16(65535)])


def _checked(values: Array, name: str) -> Array:
    if values.ndim == 3 and values.shape[2] == 1:
        values = values[..., 0]
    if (
        values.dtype.kind not in "buif"
        or not values.size
        or values.shape[2:] not in ((), (2,), (3,), (4,))
        or values.ndim < 2
    ):
        raise InputError(
            f"{plain(name)} has the shape {values.shape} and the type {values.dtype.name}. An image has numbers, "
            "in the shape (height, width), or (height, width, channels) with up to 4 channels."
        )
    check_size(values.shape[1], len(values), 1, f"The image {plain(name)}")
    if values.dtype == bool:
        return values * np.uint8(255)
    return np.ascontiguousarray(values, values.dtype.newbyteorder("="))


def _decoded(data: bytes, name: str) -> Pixels:
    from PIL import Image

    with Image.open(io.BytesIO(data)) as image:
        check_size(*image.size, 1, f"The image {plain(name)}")
        # A phone's JPEG may carry previews, and a Photoshop file its layers. Neither are pages.
        pages = 1 if image.format in ("MPO", "PSD") else getattr(image, "n_frames", 1)
        profile = None if image.mode in ("CMYK", "LAB") else image.info.get("icc_profile")
        deep_colors = _deep_colors(image, data)
        return Pixels(_checked(_values(_upright(image), deep_colors), name), pages, profile)


@lru_cache(maxsize=2)
def read_pixels(data: bytes, name: str) -> Pixels:
    from PIL import Image, UnidentifiedImageError

    data = unpacked(data, name)
    try:
        with warnings.catch_warnings(action="ignore"):
            if data.startswith(ARRAY_MAGIC):
                return Pixels(_checked(np.load(io.BytesIO(data), allow_pickle=False), name))
            return _decoded(data, name)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"The image {plain(name)} is past the limit of {MAX_CELLS:,} pixels.") from None
    except UnidentifiedImageError:
        raise InputError(f"{plain(name)} is not an image in a format that is read. Use {IMAGE_FORMATS}.") from None
    except Exception as error:  # Pillow's decoders raise errors of many kinds
        raise InputError(f"The image {plain(name)} is damaged: {reason(error)}.") from None


def array_bytes(values: Array) -> bytes:
    file = io.BytesIO()
    np.save(file, values)
    return file.getvalue()


def pillow_values(value: object) -> Array | None:
    """None if it is no Pillow image."""
    from PIL import Image, ImageOps

    return _checked(_values(ImageOps.exif_transpose(value)), "<image>") if isinstance(value, Image.Image) else None


@lru_cache(maxsize=2)
def _pixels_alone(data: bytes, name: str) -> bytes:
    return gzip.compress(array_bytes(read_pixels(data, name).values), 1, mtime=0)


class ImageFile(File):
    def in_memory(self, value: object) -> tuple[str, bytes] | None:
        if isinstance(value, str | os.PathLike):
            return None
        if (values := pillow_values(value)) is not None:
            return "<image>", array_bytes(values)
        try:
            values = np.asarray(value)
        except ValueError:
            values = None
        if values is None or not values.ndim:
            raise InputError(f"An image must be a file's path, an array or a Pillow image, not {quoted(value)}.")
        data = array_bytes(_checked(values, "<array>"))
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"The image is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Use a smaller dtype.")
        return "<array>", data

    def shareable(self, contents: bytes, name: str) -> bytes:
        """The pixels alone: a photo's other data may say who took it, and where."""
        return _pixels_alone(contents, name)
