"""The numbers that a run reports at each step."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    name: str
    help: str
    is_share: bool = True

    def value(self, number: float) -> float | None:
        """For JSON, CSV and Python."""
        if math.isnan(number):
            return None
        return int(number) if not self.is_share and number.is_integer() else number

    def text(self, value: float | None) -> str:
        if value is None or math.isnan(value):
            return "–"
        return percent(value) if self.is_share else f"{value:,.2f}".removesuffix(".00")


def percent(share: float, digits: int = 1) -> str:
    """Shows 100% and 0% only when they are exact, because people read them as "all" and "none"."""
    smallest = 10.0**-digits
    return f"{min(max(share * 100, smallest), 100 - smallest) if 0 < share < 1 else share * 100:.{digits}f}%"
