"""Rules and starts as people give them, and what `evaluate` and `trace` make of them."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cla_tui
from cla_tui.evolving.given_starts import read_start, typed_start
from cla_tui.evolving.notation import Rules, read_rules, respelled_from_version_1
from cla_tui.evolving.space import Space
from tests import known, naive

GKL, PHI_SYNC = known.RECORDS["gkl"][0], known.RECORDS["phi-sync"][0]
GKL_BITS = f"{GKL:0128b}"[::-1]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        *(
            (text, (30,))
            for text in ("W30", "rule 30", "Rule30", "rule=30", "0x1E", "30.0", "3.000000000000000000e+01")
        ),
        ("Rule 30, rule 90, W110*2", (30, 90, 110, 110)),
        ("0xfee8e880", (0xFEE8E880,)),
        ("hex:0117 177f", (0xFEE8E880,)),
        ("0x005F005F005F005F005FFF5F005FFF5F", (GKL,)),
        ("005f005f005f005f005fff5f005fff5f", (GKL,)),
        ("hex:005f005f 005f005f\n005fff5f 005fff5f", (GKL,)),
        ("FEB1C6EA B8E0C4DA 6484A5AA F410C8A0", (PHI_SYNC,)),
        (GKL_BITS, (GKL,)),
        (" ".join(GKL_BITS[at : at + 8] for at in range(0, 128, 8)), (GKL,)),
        ("cell,rule\n0,232\n1,184\n2,232", (232, 184, 232)),
        ("Rule;Cell;Fitness\n232;1.0;0.9\n184;2.0;0.8", (232, 184)),
        (",rule\n0,232\n1,184", (232, 184)),
        ("rule\n232\n184\n232", (232, 184, 232)),
        ("110 110 110 10 11 1 0", (110, 110, 110, 10, 11, 1, 0)),
        ("0 0 0 0 0 0 0 0", (0,) * 8),
        ("232,184\n184,232", (232, 184, 184, 232)),
        ("hex:e8 hex:e8 hex:e8 hex:e8", (23,) * 4),
        ("0xe8 0xb8 0xe8 0xb8", (232, 184) * 2),
    ],
)
def test_rules_as_papers_and_programs_print_them(text, numbers):
    assert read_rules(text).numbers == numbers


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("11111110 11101000 11101000 10000000", "either end.*hex:fee8e880.*hex:0117177f"),
        ("00011110", "either end.*hex:1e.*write 30"),
        (hex(GKL), "either end.*write hex:005f005f005f005f005fff5f005fff5f"),
        ("00000000 01011111 00000000", "table of 24 bits"),
        ("005f005f 005f005f 005fff5f", "24 hex digits"),
        ("0,232\n1,232\n2,184\n3,184\n4,232", "first column counts up"),
        ("cell,rule\n0,232\n#N/A,184\n2,232", "line 3: '#N/A' is a spreadsheet's error"),
        ("cell,rule\n1,232\n0,184\n2,232", "line 3: the column cell must count up"),
        ("cell,rule\n0,232\n1,\n2,232", "line 3: it has 1 values for 2"),
        ("232,,184,232", "line 1: a value is missing"),
        (",0\n0,232\n1,232\n2,184", "first column counts up"),
    ],
)
def test_ambiguous_rules_are_refused_with_the_reason(text, message):
    with pytest.raises(cla_tui.InputError, match=message):
        read_rules("rules.txt", text.encode())


@pytest.mark.parametrize(
    "text", ["0,232\n1,232\n2,184", "11111110 11101000 11101000 10000000", "232*2 184", "232,,184"]
)
def test_what_version_1_read_keeps_its_meaning(text):
    numbers = [232, 232, 184] if "*" in text else list(map(int, text.replace(",", " ").split()))
    assert list(read_rules(respelled_from_version_1(text)).numbers) == numbers


@given(st.lists(st.sampled_from([0, 1, 10, 11, 110]) | st.integers(0, 255), min_size=3, max_size=9), st.integers(1, 3))
def test_written_rules_read_back(numbers, radius):
    rules = Rules(numbers, radius)
    assert read_rules(str(rules)).numbers == read_rules(rules.short()).numbers == rules


def test_the_largest_table_of_rules_is_read_whole_and_a_larger_file_refused():
    lines = "".join(f"{cell},{Rules([GKL], 3)},0.5\n" for cell in range(10_000))
    assert read_rules("rules.csv", f"cell,rule,fitness\n{lines}".encode()).numbers == (GKL,) * 10_000
    with pytest.raises(cla_tui.InputError, match="limit of 1 MB"):
        read_rules("rules.csv", 3 * lines.encode())


PARTS = [*"01af9xw*:,.e+#\n ²٣", "hex:", "rule", "cell,rule\n", "0x", "01011111", "005f005f", "#N/A", "1.0", "9" * 70]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PARTS), max_size=20))
def test_any_text_is_read_or_refused(parts):
    Path("start.txt").write_text("".join(parts), "utf-8")
    for read in (
        lambda text: read_rules(text).numbers,
        lambda text: read_start(text).lines,
        lambda text: read_start("start.txt").lines,
        lambda text: typed_start(text, Space(3), 1),
    ):
        try:
            assert len(read("".join(parts)))
        except cla_tui.InputError as error:
            assert str(error).endswith((".", "?"))


@pytest.mark.parametrize(
    "text",
    [
        "0001000",
        "0.0 0.0 0.0 1.000000000000000000e+00 0.0 0.0 0E+00",
        "\ufeff0,0,0,1,0,0,0\r\n\r\n",
        "# mine\n0\n0\n0\n1\n0\n0\n0\n",
    ],
)
def test_a_start_from_a_file_or_in_the_center(cli, text):
    Path("start.txt").write_text(text, "utf-8")
    expected = cli("trace --rules 30 --start 0001000").out
    assert cli("trace --rules 30 --start start.txt").out == expected
    assert cli("trace --rules W30 --start center --set cells=7").out == expected
    assert cli("trace density --rules 30 --start center --set cells=7").out.startswith(expected)


def test_the_lines_of_a_start_are_rows_only_on_a_torus(cli):
    Path("start.txt").write_text("0000\n0110\n0000\n")
    assert "several starts or a torus" in cli("trace density --rules 232 --start start.txt").err
    assert cli("trace density-2d --rules 0 --start start.txt").out.startswith("0000\n0110\n0000\n\n0000\n")
    assert "needs a size" in cli("trace --rules 30 --start center").err


def test_trace_gives_the_apps_question_and_verdict(cli):
    for start, word in ("1101111", ""), ("1100111", "failed: "):
        view = cla_tui.load("density", rules="232*7", steps=0).view()
        view.try_start(start)
        view.next_case()
        case, out = view.content("diagram").cases[-1], cli(f"trace density --rules 232 --start {start}").out
        assert out.splitlines()[-2] == f"{word}{case.verdict} ({case.question.removesuffix(' (yours)')})"


def test_particles_keep_their_states_and_domains_become_dots(cli):
    words = f"trace --rules gkl --start {'0' * 40}{'1' * 40} --ticks 20"
    states, particles = cli(words).out, cli(f"{words} --particles").out
    assert all(mark in (state, ".") for state, mark in zip(states, particles, strict=True))
    assert 0.7 < particles.count(".") / len(particles) < 0.97
    assert "no regular domains" in cli("trace --rules 30 --start 00100 --particles").err


@pytest.mark.parametrize("problem", ["density", "sync"])
def test_an_array_of_starts_is_tested(problem):
    starts, rules = np.random.default_rng(1).random((600, 9)) < 0.5, [232, 184, 31] * 3
    result = cla_tui.evaluate(problem, rules, test_cases=starts)
    points, solved = zip(*(naive.play(problem, rules, 1, row, 9) for row in starts.astype(int).tolist()), strict=True)
    assert (result.cases, result.solved_cases) == (600, sum(solved))
    assert result.precision == pytest.approx(np.mean(points) / (3 if problem == "sync" else 1))


def test_given_ties_are_left_out_and_bad_arrays_refused():
    with pytest.warns(UserWarning, match="1 of the 2 starts are ties"):
        assert cla_tui.evaluate("density", 232, test_cases=[[0, 0, 1, 1], [0, 1, 1, 1]]).cases == 1
    for starts in ([], [0, 1, 1], [[0, 1, 2]], [[0, 1, 1], [0]], [[0.5, 1, 1]], [[0, 1, 1, 0]]):
        with pytest.raises(cla_tui.InputError):
            cla_tui.evaluate("density", 232, test_cases=starts)


def test_named_rules_bring_their_own_conditions(cli):
    own = cli("evaluate --rules gkl --seed 1 --test-cases 512 --json").json()
    assert own == cli("evaluate gkl --seed 1 --test-cases 512 --json").json()
    assert "notes" not in own
    assert "notes" not in cli("evaluate gkl --set cells=999 --set ticks=100 --test-cases 9 --json").json()
    assert cli("evaluate gkl --set cells=599 --test-cases 9 --json").json()["params"]["ticks"] == 1198
    assert cli("evaluate --rules sync-29-1 --test-cases 512 --json").json()["precision"] == 1
    assert "made for cells=149 ticks=298 starts=coin" in cli("evaluate density --rules gkl --test-cases 9").out
    assert "made for problem=sync" in cli("evaluate density --rules sync-29-1 --json").json()["notes"][0]


def test_a_seed_is_refused_with_exact_in_each_interfaces_words(cli):
    assert "--seed has no effect with --exact" in cli("evaluate density --rules 232*9 --exact --seed 1").err
    with pytest.raises(cla_tui.InputError, match=r"^seed has no effect with exact"):
        cla_tui.evaluate("density", "232*9", exact=True, seed=1)


def test_paint_on_a_finished_ring_is_its_result(cli):
    run = cla_tui.load("density", seed=1)
    run.step(run.params["steps"])
    before = list(run.rules)
    run.paint(3, 0, 30, size=3)
    run.save("painted.npz")
    cli("run painted.npz --output rules.txt")
    assert list(run.rules) == [*before[:2], 30, 30, 30, *before[5:]] == list(Rules.from_tables(run.model.shown()))
    assert Path("rules.txt").read_text() == f"{run.rules}\n"
    assert run.test(2000) == cla_tui.evaluate("density", run.rules, seed=1, test_cases=2000)
