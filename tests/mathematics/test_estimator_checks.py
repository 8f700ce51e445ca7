import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from pu_core import PMPU, ElkanNoto, PenaltySVC, PMPURetrainer

ESTIMATORS = [
    PenaltySVC(),
    PenaltySVC(kernel="rbf"),
    PMPU(tau=1.0),
    PMPURetrainer(n_rounds=1),
    ElkanNoto(),
]


def expected_failures(estimator):
    if getattr(estimator, "kernel", None) != "rbf":
        return {}
    why = 'As in SVC, gamma="scale" ignores the weights.'
    return {f"check_sample_weight_equivalence_on_{kind}_data": why for kind in ("dense", "sparse")}


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
