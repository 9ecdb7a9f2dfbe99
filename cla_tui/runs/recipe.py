"""A run is its recipe: parameters, seed, the contents of its input files, and a log of changes and edits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, Self

from cla_tui.core.errors import InputError
from cla_tui.core.model import Model, P, Resolution
from cla_tui.core.parameters import Change, Declaration, File, Parameters, declarations, spelled, with_values
from cla_tui.core.types import Files
from cla_tui.registry import model_for


@dataclass(frozen=True)
class Steer:
    """A parameter changed, after step `step` and before the next."""

    step: int
    key: str
    value: Any

    def __str__(self) -> str:
        return f"{self.key} {spelled(self.value)}"


@dataclass(frozen=True)
class Paint:
    step: int
    x: int
    y: int
    size: int
    brush: str

    def __str__(self) -> str:
        return "paint"


Event = Steer | Paint


@dataclass(frozen=True)
class Recipe:
    name: str  # the preset or file that it came from
    params: Parameters  # resolved, as they were before the log
    given: frozenset[str]  # the keys that were set, as opposed to following from others
    files: Files
    log: tuple[Event, ...] = ()

    @cached_property
    def model(self) -> type[Model[Any]]:
        return model_for(self.params.problem, self.files).variant(self.params)

    @cached_property
    def declarations(self) -> dict[str, Declaration]:
        return declarations(self.model.parameters)

    @cached_property
    def resolution(self) -> Resolution:
        return model_for(self.params.problem, self.files).resolve(self.params, self.files, self.given)

    def __reduce__(self) -> tuple[Any, ...]:
        """The class of a user's own parameters exists only where their code has run, so it cannot be pickled."""
        return _rebuilt, (self.name, vars(self.params), self.given, self.files, self.log)

    def params_as(self, kind: type[P]) -> P:
        """For a caller that has checked what the model can do, and so knows which parameters it has."""
        assert isinstance(self.params, kind)
        return self.params

    def params_after(self, events: Iterable[Event]) -> Parameters:
        return with_values(self.params, {event.key: event.value for event in events if isinstance(event, Steer)})

    def until(self, step: int) -> tuple[Event, ...]:
        return tuple(event for event in self.log if event.step <= step)

    def values(self, params: Parameters | None = None) -> dict[str, Any]:
        """The parameters that have an effect, for output."""
        values = vars(params or self.params)
        return {key: value for key, value in values.items() if key not in self.resolution.unused and value != ""}

    def paths(self) -> list[str]:
        return [getattr(self.params, key) for key in self.files]

    def file_names(self) -> dict[str, str]:
        """For what others will see: a folder's name can tell who made the run, and for whom."""
        return {key: PurePath(getattr(self.params, key)).name for key in self.files}

    def shareable(self) -> Self:
        """With no more of its input files than it needs."""
        names, files = self.file_names(), dict(self.files)
        for key, contents in self.files.items():
            if isinstance(domain := self.declarations[key].domain, File):
                files[key] = domain.shareable(contents, names[key])
        return replace(self, params=with_values(self.params, names), files=files)

    def branch(self, event: Event) -> Self:
        """A new event replaces whatever came after its step."""
        return replace(self, log=(*self.until(event.step), event))

    def changed(self, step: int, changes: Mapping[str, Any]) -> Self:
        """With parameters, already parsed, changed in mid-run."""
        recipe, now = self, self.params_after(self.until(step))
        for key, value in changes.items():
            change = self.declarations[key].change
            changes_later = any(isinstance(e, Steer) and e.key == key and e.step > step for e in self.log)
            if value == getattr(now, key) and not changes_later:
                continue
            if key in self.resolution.unused:
                raise InputError(f"{key} has no effect when {self.resolution.cause} is given. Leave it out.")
            if change is Change.RESTARTS:
                free = ", ".join(name for name, its in self.declarations.items() if its.change is not Change.RESTARTS)
                raise InputError(f"{key} cannot change in a run that has begun. These can: {free}.")
            if change is Change.STEERS:
                recipe = recipe.branch(Steer(step, key, value))
            else:
                recipe = replace(recipe, params=with_values(recipe.params, {key: value}), given=recipe.given | {key})
        self.model.check(recipe.params_after(recipe.until(step)), self.files)
        return recipe


def _rebuilt(name: str, values: dict[str, Any], given: frozenset[str], files: Files, log: tuple[Event, ...]) -> Recipe:
    return Recipe(name, model_for(values["problem"], files).parameters(**values), given, files, log)
