"""Run the playground's own JavaScript, with no browser."""

import json
import subprocess
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

from deno import find_deno_bin


def solved(settings):
    """Return for each of ``settings`` its ``X``, ``y`` and ``rules``, as solve.js lists them."""
    printed = subprocess.check_output(
        [find_deno_bin(), "run", Path(__file__).with_name("solve.js")],
        input=json.dumps([asdict(each) for each in settings]).encode(),
    )
    answers = [SimpleNamespace(**answer) for answer in json.loads(printed)]
    for answer in answers:
        assert answer.converged
        answer.rules = {rule: SimpleNamespace(**fit) for rule, fit in answer.rules.items()}
    return answers
