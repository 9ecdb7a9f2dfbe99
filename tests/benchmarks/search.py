"""What search finds."""

import cla_tui
from tests.benchmarks.timing import row, table

FIRST_PICTURE = 1000  # the judge was tuned on lower seeds
COLORS = {"myciel5": 6, "queen5_5": 5, "queen6_6": 7, "jean": 10, "anna": 11, "huck": 11, "games120": 9}
COLORS |= {"miles250": 8, "miles500": 20, "le450_5a": 5}


def search():
    """Takes 14 minutes."""
    table("Search, 10 seeds", "Rounds", "Precision", "Solved", "Solve every start")
    for source, seconds in (("density", 20), ("density-49", 20), ("sync", 5), ("sipper-density", 40)):
        results = [cla_tui.search(source, seconds=seconds, seed=seed) for seed in range(1, 11)]
        rounds, precision, solved = zip(*((r.rounds, r.test.precision, r.test.solved) for r in results), strict=True)
        shares = (f"{min(column):.1%} to {max(column):.1%}" for column in (precision, solved))
        row(
            f"`{source} --seconds {seconds}`",
            f"{min(rounds)} to {max(rounds)}",
            *shares,
            sum(r.is_perfect for r in results),
        )


BENCHMARKS = {"search": search}
