"""What one command gives, another takes."""

import shlex

from PIL import Image

import cla_tui


def test_a_rings_result_can_be_evaluated_again(cli):
    result = cli("run density --set cells=49 --seed 1 --json --output rules.txt --save a.npz").json()
    run = cla_tui.load("density", seed=1, cells=49)
    run.step(500)
    assert (result["steps"], result["params"]["ticks"], result["rules"]) == (500, 49, str(run.rules))
    assert result["kept_generation"] == 500 - run.history["fitness"][::-1].argmax()
    for words in (["density", "--rules", result["rules"]], ["density", "--rules", "rules.txt"], ["a.npz"]):
        again = cli("evaluate", *words, "--seed", 1, "--json").json()
        assert {key: again[key] for key in result["test"]} == result["test"]
        assert again["solved_interval"][0] < again["solved"] < again["solved_interval"][1]


def test_the_failing_start_of_an_exact_evaluation_fails_in_trace(cli):
    command = cli("evaluate density --rules 232*11 --exact").out.splitlines()[-1]
    assert "failed" in cli(*shlex.split(command)[1:]).out


def test_trace_draws_cases_with_their_verdicts(cli):
    out = cli("trace sync --rules sync-29-1 --test-cases 4 --seed 1 --plot a.png").out
    assert (out.count("solved"), sum(len(line) == 29 for line in out.splitlines())) == (4, 4 * 30)
    assert Image.open("a.png").width > 500


def test_written_rules_carry_their_radius(cli):
    first = cli("run density --set rules=hex:ff000000 --steps 0 --seed 1 --output rules.txt --json").json()
    assert cli("evaluate density --rules rules.txt --seed 1 --json").json()["precision"] == first["test"]["precision"]
