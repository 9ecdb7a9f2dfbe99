"""Lessons are Markdown files in a package's folder `lessons`, with `{name}` where a value goes."""

from importlib.resources import files


def read_lesson(package: str, name: str, **values: object) -> str:
    return files(package).joinpath("lessons", f"{name}.md").read_text("utf-8").format(**values)
