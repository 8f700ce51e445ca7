import ast
import doctest
import fnmatch
import re
import subprocess
import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from importlib import import_module

import pytest

import pu_core
from pu_core.plumbing.paths import ROOT

# A layer may import the libraries beside it, itself, and whatever the layers before it may.
LAYERS = {
    "mathematics": {"numpy", "scipy", "sklearn", "threadpoolctl"},
    "tables": {"pandas", "pyarrow", "python_calamine", "charset_normalizer", "xlsxwriter"},
    "studies": {"joblib", "plotly"},
    "cli": {"psutil"},
}
MODULES = sorted(set((ROOT / "pu_core").rglob("*.py")) - {ROOT / "pu_core" / "__init__.py"})
SHARED_BY_PAGES = ("pages.kit.", "pages.routes.")
PAGES = sorted((ROOT / "pages").rglob("*.py"))


def layer_of(parts):
    return parts[1] if len(parts) > 1 and parts[1] in LAYERS else "mathematics"


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def circle_in(paths, root):
    """Return modules that import each other, by any statement or ``import_module`` call."""
    modules = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in paths
    }
    needs = {}
    for module, path in modules.items():
        names = {name if name in modules else name.rpartition(".")[0] for name in imported_by(path)}
        for text in re.findall(r'import_module\(f?"(.*?)"\)', path.read_text("utf-8")):
            pattern = re.sub(r"{.*?}", "*", text.replace("{__name__}", module))
            names |= set(fnmatch.filter(modules, pattern))
        needs[module] = (names & modules.keys()) - {module}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_no_modules_import_each_other():
    assert circle_in([*MODULES, *PAGES, ROOT / "pu_core" / "__init__.py"], ROOT) is None


@pytest.mark.parametrize(
    "back", ["if TYPE_CHECKING:\n from a import X", "def f():\n import a", 'import_module(f"{x}")']
)
def test_a_hidden_circle_is_seen(tmp_path, back):
    (tmp_path / "a.py").write_text("import b")
    (tmp_path / "b.py").write_text(back)
    assert set(circle_in(tmp_path.iterdir(), tmp_path)) == {"a", "b"}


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


def test_the_whole_api_loads_neither_streamlit_nor_plotly_and_changes_no_setting():
    code = """
import csv, sys, warnings
import pandas, scipy.stats, sklearn.ensemble
filters, limit = list(warnings.filters), csv.field_size_limit()
from pu_core import *
assert (warnings.filters, csv.field_size_limit()) == (filters, limit)
print(*{name.split(".")[0] for name in sys.modules})
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"streamlit", "plotly"} & set(loaded)


@pytest.mark.parametrize("name", pu_core.__all__)
def test_public_names_are_in_the_manual(name):
    assert f"`{name}" in (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "path", [path for path in MODULES if ">>>" in path.read_text("utf-8")], ids=lambda p: p.name
)
def test_the_examples_in_docstrings_are_true(path):
    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    failed, tried = doctest.testmod(module)
    assert tried > failed == 0


def test_the_kit_imports_no_page_and_only_one_module_reaches_into_streamlit():
    for path in PAGES:
        for name in imported_by(path):
            if "kit" in path.relative_to(ROOT).parts:
                assert not name.startswith("pages.") or name.startswith(SHARED_BY_PAGES), path
            assert not name.startswith("streamlit.") or path.name == "internals.py", path


def test_no_two_classes_share_a_name():
    sources = [*MODULES, *PAGES, *(ROOT / "pages").rglob("*.js")]
    text = "\n".join(path.read_text("utf-8") for path in sources)
    names = Counter(re.findall(r"^(?:export )?(?:default )?class (\w+)", text, re.M))
    assert [name for name, uses in names.items() if uses > 1] == []
