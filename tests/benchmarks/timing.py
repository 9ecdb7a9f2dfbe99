import time


def best_seconds(work, repeats=5):
    """The first call warms up, and is not counted."""
    work()
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def table(*headings):
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
