import ast
import doctest
import subprocess
import sys
from importlib import import_module

import pytest

import pu_core
from pu_core.paths import ROOT

# A layer may import the libraries beside it, itself, and whatever the layers before it may.
LAYERS = {
    "mathematics": {"numpy", "scipy", "sklearn"},
    "tables": {"pandas", "pyarrow", "python_calamine", "charset_normalizer", "clevercsv"},
    "studies": {"joblib", "threadpoolctl", "plotly"},
    "cli": {"psutil"},
}
MODULES = sorted(set((ROOT / "pu_core").rglob("*.py")) - {ROOT / "pu_core" / "__init__.py"})


def layer_of(parts):
    return parts[1] if len(parts) > 1 and parts[1] in LAYERS else "mathematics"


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_go_one_way():
    order, upward = list(LAYERS), []
    for path in MODULES:
        layers = order[: 1 + order.index(layer_of(path.relative_to(ROOT).parts))]
        allowed = sys.stdlib_module_names.union(*(LAYERS[name] for name in layers), {"_typeshed"})
        for name in imported_by(path):
            parts = name.split(".")
            if not (layer_of(parts) in layers if parts[0] == "pu_core" else parts[0] in allowed):
                upward.append(f"{path.relative_to(ROOT)} imports {name}")
    assert upward == []


def test_the_whole_api_loads_neither_streamlit_nor_plotly():
    code = "from pu_core import *; import sys; print(*{m.split('.')[0] for m in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "sklearn" in loaded
    assert not {"streamlit", "plotly"} & set(loaded)


@pytest.mark.parametrize("name", pu_core.__all__)
def test_public_names_are_in_the_manual_and_their_examples_run(name):
    assert f"`{name}" in (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert doctest.testmod(import_module(getattr(pu_core, name).__module__)).failed == 0
