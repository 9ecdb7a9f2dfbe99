"""Usage: python -m tests.benchmarks [NAME ...]. Each prints Markdown tables. Run them on an idle machine."""

import os
import sys
import tempfile
from importlib import import_module
from pkgutil import iter_modules

from tests import benchmarks

modules = [
    import_module(f"tests.benchmarks.{name}") for _, name, _ in iter_modules(benchmarks.__path__) if name != "__main__"
]
BENCHMARKS = {name: run for module in modules for name, run in getattr(module, "BENCHMARKS", {}).items()}

names = sys.argv[1:] or ["kernels"]
if unknown := set(names) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {unknown.pop()}. Use {', '.join(BENCHMARKS)}.")
os.environ["PYTHONPATH"] = os.getcwd()  # noqa: PTH109
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["XDG_STATE_HOME"] = folder
    for name in names:
        BENCHMARKS[name]()
