"""Types that every package uses."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

Files = Mapping[str, bytes]
"""The contents of a run's input files, by the parameter that names each."""
