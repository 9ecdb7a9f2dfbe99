"""Usage: python -m tests.benchmarks [NAME ...]. Each prints Markdown tables. Run them on an idle machine."""

import os
import sys
import tempfile

from tests.benchmarks import frames, interfaces, kernels, links, quality

BENCHMARKS = {
    "kernels": kernels.beside_peers,
    "problems": kernels.problems,
    "sizes": kernels.sizes,
    "frames": frames.beside_peers,
    "links": links.latency,
    "app": links.app,
    "cold": links.cold,
    "memory": links.memory,
    "interfaces": interfaces.every_interface,
    "denoise": quality.denoise,
    "coloring": quality.coloring,
    "paths": quality.paths,
    "search": quality.search,
}

names = sys.argv[1:] or ["kernels"]
if unknown := set(names) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {unknown.pop()}. Use {', '.join(BENCHMARKS)}.")
os.environ["PYTHONPATH"] = os.getcwd()  # noqa: PTH109
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["XDG_STATE_HOME"] = folder
    for name in names:
        BENCHMARKS[name]()
