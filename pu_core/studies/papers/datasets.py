"""Every data set that a reproduction can run on: where it comes from and how much of it is used."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pu_core.studies.papers import files

LIBSVM_SITE = "https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets"
UCI_SITE = "https://archive.ics.uci.edu"
MNIST_SITE = "https://storage.googleapis.com/cvdf-datasets/mnist"
CENSUS_SETS = ("a1a", "a2a", "a3a", "a4a")
WEB_SETS = ("w1a", "w2a", "w3a", "w4a")


class DatasetForm(NamedTuple):
    """One form that a data set may take: files below the data folder, and their reader.

    With ``positive``, that class is set against the rest.
    """

    read: Callable[..., files.TrainTest]
    paths: Sequence[str] = ()
    urls: Sequence[str] = ()
    note: str = ""
    positive: int | None = None


class Plan(NamedTuple):
    """The sizes of PMPU's experiments on one data set. A pool is the unlabelled rows used."""

    ratios: tuple[float, ...] = (0.01, 0.03, 0.05, 0.1, 0.2)
    n_seeds: int = 3
    pool: int | None = None
    other_readings: bool = False
    classifier_ratios: tuple[float, ...] = (0.01, 0.05, 0.1)
    classifier_seeds: int = 3
    classifier_pool: int = 2500


class Dataset(NamedTuple):
    """``forms`` are tried in order. A set with none generates its own rows as it runs."""

    title: str
    forms: Sequence[DatasetForm] = ()
    plan: Plan = Plan()

    @property
    def needs_files(self) -> bool:
        return any(form.paths for form in self.forms)


def _libsvm_set(name: str) -> Dataset:
    pair = name, f"{name}.t"
    paths, urls = [f"libsvm/{n}" for n in pair], [f"{LIBSVM_SITE}/binary/{n}" for n in pair]
    return Dataset(name, [DatasetForm(files.libsvm, paths, urls)])


def _supplied(name: str) -> list[DatasetForm]:
    return [
        DatasetForm(files.npz, [f"pmpu/{name}.npz"]),
        DatasetForm(files.libsvm, [f"pmpu/{name}", f"pmpu/{name}.t"]),
    ]


_GENERATED = DatasetForm(
    files.generated_waveform, note="Not in the paper: fresh rows from the generator."
)
_DIGITS = DatasetForm(
    files.digits, note="Not in the paper: scikit-learn's 8 × 8 images, as raw pixels."
)
_FIRST_WAVEFORM_CLASS = _GENERATED._replace(
    note="Not in the paper. The first class against the rest.", positive=0
)
_EIGHTS = _DIGITS._replace(note="Not in the paper. 8 against the rest.", positive=8)
_WAVEFORM = DatasetForm(
    files.waveform,
    ["pmpu/waveform.data"],
    [f"{UCI_SITE}/static/public/107/data.csv"],
    "The first half of the file trains and the second tests.",
)
_COVERTYPE = DatasetForm(
    files.covertype,
    ["pmpu/covtype.data.gz"],
    [f"{UCI_SITE}/ml/machine-learning-databases/covtype/covtype.data.gz"],
    "Each column is divided by its range; the paper says raw.",
)
_COVERTYPE_SAMPLE = DatasetForm(
    files.covertype_sample,
    ["pmpu/covtype-first15120.csv", "pmpu/covtype-sample50k.csv.gz"],
    note=f"{_COVERTYPE.note} A random sample, less any training and validation rows in it, "
    "stands in for the 565,892 test rows.",
)
_IDX = [f"{a}-{b}-ubyte.gz" for a in ("train", "t10k") for b in ("images-idx3", "labels-idx1")]
_MNIST = DatasetForm(
    files.mnist,
    [f"pmpu/mnist-{name}" for name in _IDX],
    [f"{MNIST_SITE}/{name}" for name in _IDX],
    f"Our own HOG features, reduced to {files.MNIST_COMPONENTS} principal components "
    "without using labels.",
)
_RCV1 = DatasetForm(
    files.libsvm,
    ["pmpu/rcv1.bz2", "pmpu/rcv1.t.bz2"],
    [f"{LIBSVM_SITE}/multiclass/rcv1_{part}.multiclass.bz2" for part in ("train", "test")],
)
_RCV1_SAMPLE = DatasetForm(
    files.libsvm,
    ["pmpu/rcv1_small.dat", "pmpu/rcv1_small_test.data"],
    note="Not the paper's 53-class set: two classes, to exercise sparse input.",
)

DENSITY = {
    "generated-waveform": Dataset("Generated Waveform", [_FIRST_WAVEFORM_CLASS]),
    "digits": Dataset("Digits", [_EIGHTS]),
    **{name: _libsvm_set(name) for name in CENSUS_SETS + WEB_SETS},
}
PMPU = {
    "toys": Dataset("Gaussian toys"),
    "generated-waveform": Dataset(
        "Generated Waveform",
        [_GENERATED],
        Plan((0.01, 0.05), 5, classifier_ratios=(0.05,), classifier_seeds=1, classifier_pool=1000),
    ),
    "digits": Dataset("Digits", [_DIGITS], Plan((0.02,), 5, classifier_ratios=())),
    "waveform": Dataset("Waveform", [_WAVEFORM], Plan(n_seeds=10, other_readings=True)),
    "covertype": Dataset(
        "Covertype", [_COVERTYPE, _COVERTYPE_SAMPLE], Plan(pool=6000, other_readings=True)
    ),
    "mnist": Dataset("MNIST", [_MNIST], Plan(pool=6000, classifier_seeds=2)),
    "rcv1": Dataset("RCV-1", [*_supplied("rcv1"), _RCV1]),
    "cifar10": Dataset("CIFAR-10", _supplied("cifar10")),
    "cifar100": Dataset("CIFAR-100", _supplied("cifar100"), Plan((0.01, 0.03, 0.1, 0.2, 0.5))),
    "rcv1-sample": Dataset("RCV1 sample", [_RCV1_SAMPLE], Plan(classifier_seeds=1)),
}
CATALOGUE = {"density": DENSITY, "pmpu": PMPU}
