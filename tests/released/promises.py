"""How a record made at a release is held against today's product."""

import inspect
import json
from pathlib import Path

RELEASES = ("db807cc", "c06bee6", "af412ad")
# Defaults that were changed on purpose, each with its upgrade step in CHANGELOG.md.
CHANGED_DEFAULTS = {
    ("PMPURetrainer", "guard"): True,
    ("retrain_pmpu", "guard"): True,
}


def recorded_at(release):
    return json.loads((Path(__file__).parent / release / "recorded.json").read_text("utf-8"))


def lacking(thing, names):
    return [name for name in names.split() if not hasattr(thing, name)]


def has_keys(value, keys):
    if isinstance(keys, list):
        return has_keys(value[0], keys[0])
    return all(key in value and has_keys(value[key], inner) for key, inner in (keys or {}).items())


def check_arguments(function, released):
    now = inspect.signature(function).parameters
    for place, (argument, kind, default) in enumerate(released):
        assert kind == "KEYWORD_ONLY" or list(now)[place] == argument
        assert now[argument].kind.name == kind
        allowed = {default}
        if (function.__name__, argument) in CHANGED_DEFAULTS:
            allowed.add(repr(CHANGED_DEFAULTS[function.__name__, argument]))
        assert default is None or repr(now[argument].default) in allowed
    added = now.keys() - {argument for argument, _, _ in released}
    assert all(now[new].default is not inspect.Parameter.empty for new in added)
