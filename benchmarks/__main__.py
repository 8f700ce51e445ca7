"""Run the benchmarks, all or those named, and print a Markdown table for each."""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

# Every module here that has a ``run`` is a benchmark.
NAMES = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "\ndef run(" in path.read_text(encoding="utf-8")
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
names = parser.parse_args().names or NAMES
if unknown := set(names) - set(NAMES):
    parser.error(f"no benchmark is called {', '.join(unknown)}; choose from {', '.join(NAMES)}")

packages = [f"{name} {version(name)}" for name in ("numpy", "scikit-learn", "pandas", "streamlit")]
print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {', '.join(packages)}")
for name in names:
    module = import_module(f"benchmarks.{name}")
    print(f"\n## {name}\n\n| What | Target | Measured |\n|---|---|---|", flush=True)
    for row in module.run():
        print("|", " | ".join(row), "|", flush=True)
