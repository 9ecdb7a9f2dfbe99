"""Whether saving a run over a file would lose anything."""

from pathlib import Path

from cla_tui.core.errors import InputError, option, plain
from cla_tui.core.files import located
from cla_tui.core.parameters import Change
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.storage.archive import Archive


def _loss(archive: Archive, recipe: Recipe, step: int) -> str:
    """Nothing if that run, at that step, holds all that the archive does. No code of the archive's is run."""
    header, files = archive.header, archive.files
    stored = vars(recipe.model.parameters()) | header["params"]
    decisive = [key for key, its in recipe.declarations.items() if its.change is not Change.FREE and key not in files]
    log, known = [vars(event) for event in recipe.log], len(header["log"])
    if (
        any(stored[key] != getattr(recipe.params, key) for key in decisive)
        or (files != recipe.files and files != recipe.shareable().files)
        or log[:known] != header["log"]
        or any(event["step"] < header["step"] for event in log[known:])
    ):
        return f"another run ({plain(header['name'])}, seed {stored['seed']:d}, step {header['step']:,})"
    return f"this run further on, at step {header['step']:,}" if header["step"] > step else ""


def check_replaceable(path: str | Path, recipe: Recipe, step: int) -> None:
    if not located(path).is_file() or not located(path).stat().st_size:
        return
    try:
        archive = Archive(str(path))
        with archive.distrusted():
            loss = _loss(archive, recipe, step)
    except InputError:
        loss = "something other than a run that this cla-tui can open"
    if loss:
        raise InputError(f"Cannot write {plain(path)}: it holds {loss}. Use another name, or add {option('force')}.")
