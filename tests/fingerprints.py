"""Usage: python -m tests.fingerprints. Prints a digest of a short run of each kernel, to compare between machines."""

import hashlib
from pathlib import Path

import numpy as np

import cla_tui
from cla_tui.runs.presets import preset_names

QUEENS = str(Path(__file__).parent / "fixtures" / "queens.col")


def photo(noise):
    """Made of integers alone, so that every machine starts from the same one."""
    y, x, channel = np.indices((40, 70, 3))
    luck = np.frombuffer(hashlib.shake_128(b"noise").digest(x.size), np.uint8).reshape(x.shape)
    return noise(40 + x * y * (channel + 1) // 50, luck).astype(np.uint8)


RUNS = [
    *((name, {}) for name in preset_names()),
    *(("consensus", {"scheme": s, "actions": n, "activity": 0.7}) for s in ("tsetlin", "pursuit") for n in (2, 5)),
    ("consensus", {"actions": 5, "neighborhood": "von-neumann"}),
    ("consensus", {"width": 700, "height": 700}),
    ("bandit", {"chances": "0.2,0.9,0.5"}),
    ("coloring", {"graph": QUEENS}),
    ("coloring", {"graph": QUEENS, "scheme": "linear", "actions": 6}),
    ("denoise", {"actions": 5}),
    ("denoise", {"image": photo(lambda clean, luck: np.where(luck < 40, luck % 2 * 255, clean))}),
    ("denoise", {"image": photo(lambda clean, luck: np.where(luck < 40, luck * 6, clean))}),
    ("denoise", {"image": photo(lambda clean, luck: clean + luck // 6 - 21)}),
    ("density", {"radius": 2}),
    ("density", {"cases": 700}),
]


def digest(*arrays):
    """A NaN's sign means nothing, and depends on the processor."""
    plain = (np.where(np.isnan(array), np.nan, array) if array.dtype.kind == "f" else array for array in arrays)
    return hashlib.sha256(b"".join(array.tobytes() for array in plain)).hexdigest()[:12]


def main():
    for source, params in RUNS:
        run = cla_tui.load(source, seed=1, **params)
        run.step(20)
        shown = {key: value for key, value in params.items() if key not in ("graph", "image")}
        print(digest(*run.model.state().values()), digest(*run.history.values()), source, shown, flush=True)
    for rules in ("gkl", "density-29-1"):
        print(cla_tui.evaluate(rules=rules, test_cases=2000, seed=1), flush=True)
    print(cla_tui.evaluate("density", 232, cells=15, exact=True))
    print(cla_tui.search("density", rounds=1, cells=11, seed=1).rules)


if __name__ == "__main__":
    main()
