"""Writes the table of keys in app.md from the app's commands: python -m docs.keys"""

import re
from itertools import zip_longest
from pathlib import Path

from cla_tui.tui.commands import GROUPS

PAGE = Path(__file__).with_name("app.md")


def with_keys(page: str) -> str:
    def cells(groups: list[str]) -> list[str]:
        return [
            cell
            for name in groups
            for cell in (f" | **{name}**", *(f"`{c.key}` | {c.help}" for c in GROUPS[name] if c.key and c.is_listed))
        ]

    names = list(GROUPS)
    pairs = zip_longest(cells(names[: len(names) // 2]), cells(names[len(names) // 2 :]), fillvalue=" | ")
    rows = ["| Key | Does | Key | Does |", "|---|---|---|---|", *(f"| {left} | {right} |" for left, right in pairs)]
    return re.sub(r"\| Key \|.*?\n\n", lambda match: "\n".join(rows) + "\n\n", page, count=1, flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(with_keys(PAGE.read_text("utf-8")), "utf-8")
