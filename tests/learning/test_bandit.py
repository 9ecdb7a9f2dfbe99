"""The schemes against their known limits."""

import pytest

import cla_tui
from cla_tui.core.errors import InputError


def view(run):
    return run.model.view(run.model.params, run.steps)(run.model)


def tsetlins_share(depth, c1, c2):
    """The time that L_2N,2 spends on its first action, from the two chances of a penalty."""
    first, second = ((c**depth - (1 - c) ** depth) / (2 * c - 1) / c**depth for c in (c1, c2))
    return first / (first + second)


@pytest.mark.parametrize(
    ("params", "limit"),
    [
        ({}, 2 / 3),
        ({"activity": 0.3}, 2 / 3),
        ({"chances": "0.5,0.8,0.2"}, 5 / (2 + 5 + 1.25)),
        ({"chances": "1,0.5"}, 1),
        ({"scheme": "tsetlin", "depth": 1}, 2 / 3),
        ({"scheme": "tsetlin", "depth": 4}, tsetlins_share(4, 0.3, 0.6)),
        ({"scheme": "tsetlin", "depth": 100, "chances": "0.3,0.1"}, 0.8 / (0.8 + 0.4)),  # both mostly fail
    ],
)
def test_a_scheme_reaches_the_limit_that_the_chart_draws(params, limit):
    run = cla_tui.load("bandit", seed=1, **params)
    run.step(2000)
    assert view(run).references() == [("theory", pytest.approx(limit))]
    assert run.history["best_action"][1000:].mean() == pytest.approx(limit, abs=0.003)


@pytest.mark.parametrize("params", [{"beta": 0}, {"scheme": "pursuit"}])
def test_an_absorbing_scheme_errs_less_the_slower_it_learns(params):
    errors = []
    for alpha in (0.3, 0.1, 0.01):
        run = cla_tui.load("bandit", alpha=alpha, seed=1, **params)
        run.step(6000)
        errors.append(1 - run.metrics["best_action"])
        assert (run.model.observe("probabilities").max(axis=-1) > 0.999).mean() > 0.99
        assert view(run).references() == []
    assert errors[0] > errors[1] > 0.001 > errors[2]


def test_pursuit_keeps_its_estimates_past_the_range_of_its_counts():
    run = cla_tui.load("bandit", width=8, height=8, scheme="pursuit", alpha=0.01, seed=1)
    run.step(70_000)
    assert run.history["best_action"][-1000:].min() == 1


def test_one_cell_is_shown_as_bars():
    run = cla_tui.load("bandit", width=1, height=1, seed=1)
    run.step(5)
    (panel,) = view(run).panels(run.model.params)
    bars = view(run).content(panel.name)
    assert bars.labels == ("Blue pays 70%", "Orange pays 40%")
    assert bars.shares[0] == pytest.approx(run.metrics["best_action"])


@pytest.mark.parametrize("chances", ["0.7, 0.4", "0.7;0.4", " .7 .40", "[0.7,0.4]", [0.7, 0.4]])
def test_chances_are_read_as_people_type_them(chances):
    assert cla_tui.load("bandit", chances=chances).params["chances"] == "0.7,0.4"


@pytest.mark.parametrize("chances", ["0.7", 0.7, "", "70,40", "0,7;0,4", "0.7,nan", "0.7,,0.4", [0.5] * 65])
def test_other_chances_are_refused(chances):
    with pytest.raises(InputError, match="2 to 64 numbers from 0 to 1"):
        cla_tui.load("bandit", chances=chances)
