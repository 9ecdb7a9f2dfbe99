"""Registries name their classes in text, so that the app starts no slower as classes are added."""

from importlib import import_module
from typing import Any


def imported(package: str, place: str) -> Any:
    """`place` is `module:Name`, within that package."""
    module, name = place.split(":")
    return getattr(import_module(f"{package}.{module}"), name)
