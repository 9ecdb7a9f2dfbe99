"""Presets: flat TOML files of parameters."""

import tomllib
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, plain, quoted, suggestion
from cla_tui.core.files import decode, read_bytes

_PACKAGE = Path(__file__).parent.parent
_FOLDER = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent / "presets"  # in a checkout
_MAX_BYTES = 2 << 20


def preset_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def is_preset(name: str) -> bool:
    return name.lower() in preset_names() or name.lower().endswith(".toml")


def preset_path(name: str) -> Path:
    """A built-in preset by its name, or a user's by its path."""
    if name.lower() in preset_names():
        return _FOLDER / f"{name.lower()}.toml"
    if name.lower().endswith(".toml"):
        return Path(name)
    hint = suggestion(name, preset_names()) or f" The presets are {', '.join(preset_names())}."
    raise InputError(f"{quoted(name)} is not the name of a preset, or of a file that this command takes.{hint}")


def preset_text(name: str) -> str:
    return decode(read_bytes(preset_path(name), _MAX_BYTES), name)


def preset_values(name: str) -> dict[str, Any]:
    try:
        values = tomllib.loads(preset_text(name))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{plain(name)} is not valid TOML: {plain(error)}. Write key = value, with a point in decimals, "
            "text in \"quotes\", and a path with backslashes in 'single quotes'."
        ) from None
    if len({key.lower() for key in values}) < len(values):
        raise InputError(f"{plain(name)} sets a key twice, in different letter cases. Keep one.")
    return values
