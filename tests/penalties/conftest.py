import pytest

from pu_core import compare_penalties
from tests.penalties.made_up import frame, task_of


@pytest.fixture(scope="module")
def comparison():
    return compare_penalties(task_of(frame()))
