import pytest

from pu_core import PenaltyComparison
from tests.penalties.made_up import decided, frame, task_of


@pytest.fixture(scope="session")
def decision():
    return decided(task_of(frame()))


@pytest.fixture(scope="session")
def comparison(decision):
    return PenaltyComparison(decision)
