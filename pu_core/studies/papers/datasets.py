"""Every data set that a reproduction can run on: where it comes from and how much of it is used."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split

from pu_core.studies.papers import files
from pu_core.studies.papers.features import hog, make_waveform
from pu_core.studies.papers.files import Split

LIBSVM_SITE = "https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets"
UCI_SITE = "https://archive.ics.uci.edu"
MNIST_SITE = "https://storage.googleapis.com/cvdf-datasets/mnist"
MNIST_FILES = (
    "train-images-idx3-ubyte.gz",
    "train-labels-idx1-ubyte.gz",
    "t10k-images-idx3-ubyte.gz",
    "t10k-labels-idx1-ubyte.gz",
)
MNIST_COMPONENTS = 50
A_SETS = ("a1a", "a2a", "a3a", "a4a")
W_SETS = ("w1a", "w2a", "w3a", "w4a")


@dataclass(frozen=True)
class Source:
    """One form that a data set may take: files below the data folder, and their reader."""

    read: Callable[..., Split]
    paths: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Plan:
    """The sizes of PMPU's experiments on one data set. A pool is the unlabelled rows used."""

    ratios: tuple[float, ...] = (0.01, 0.03, 0.05, 0.1, 0.2)
    n_seeds: int = 3
    pool: int | None = None
    other_readings: bool = False
    classifier_ratios: tuple[float, ...] = (0.01, 0.05, 0.1)
    classifier_seeds: int = 3
    classifier_pool: int = 2500


@dataclass(frozen=True)
class Dataset:
    """``sources`` are tried in order. A set with none generates its own rows as it runs."""

    title: str
    sources: tuple[Source, ...] = ()
    plan: Plan = field(default_factory=Plan)

    @property
    def needs_files(self) -> bool:
        return any(source.paths for source in self.sources)


def _generated_waveform() -> Split:
    return Split(*make_waveform(2500, seed=0), *make_waveform(2500, seed=1))


def _digits() -> Split:
    X, y = load_digits(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
    return Split(X_train, y_train, X_test, y_test)


def _one_class(read: Callable[[], Split], positive: int, note: str) -> tuple[Source]:
    def read_two_classes() -> Split:
        X_train, y_train, X_test, y_test = read()
        return Split(X_train, y_train == positive, X_test, y_test == positive)

    return (Source(read_two_classes, note=note),)


def _covertype(read: Callable[..., Split]) -> Callable[..., Split]:
    def read_scaled(*paths: Path) -> Split:
        X_train, y_train, X_test, y_test = read(*paths)
        span = np.maximum(np.ptp(X_train, axis=0), 1)
        return Split(X_train / span, y_train, X_test / span, y_test)

    return read_scaled


def _mnist(*paths: Path) -> Split:
    train_images, y_train, test_images, y_test = files.mnist(*paths)
    pca = PCA(MNIST_COMPONENTS, svd_solver="covariance_eigh")
    X_train = pca.fit_transform(hog(train_images).astype(float))
    return Split(X_train, y_train, pca.transform(hog(test_images)), y_test)


def _supplied(name: str) -> tuple[Source, ...]:
    return (
        Source(files.npz, (f"pmpu/{name}.npz",)),
        Source(files.libsvm, (f"pmpu/{name}", f"pmpu/{name}.t")),
    )


def _libsvm_set(name: str) -> Dataset:
    paths = f"libsvm/{name}", f"libsvm/{name}.t"
    urls = f"{LIBSVM_SITE}/binary/{name}", f"{LIBSVM_SITE}/binary/{name}.t"
    return Dataset(name, (Source(files.libsvm, paths, urls),))


_SCALED = "Each column is divided by its range; the paper says raw."

DENSITY = {
    "generated-waveform": Dataset(
        "Generated Waveform",
        _one_class(_generated_waveform, 0, "Not in the paper. The first class against the rest."),
    ),
    "digits": Dataset("Digits", _one_class(_digits, 8, "Not in the paper. 8 against the rest.")),
    **{name: _libsvm_set(name) for name in A_SETS + W_SETS},
}

PMPU = {
    "toys": Dataset("Gaussian toys"),
    "generated-waveform": Dataset(
        "Generated Waveform",
        (Source(_generated_waveform, note="Not in the paper: fresh rows from the generator."),),
        Plan((0.01, 0.05), 5, classifier_ratios=(0.05,), classifier_seeds=1, classifier_pool=1000),
    ),
    "digits": Dataset(
        "Digits",
        (Source(_digits, note="Not in the paper: scikit-learn's 8 × 8 images, as raw pixels."),),
        Plan((0.02,), 5, classifier_ratios=()),
    ),
    "waveform": Dataset(
        "Waveform",
        (
            Source(
                files.waveform,
                ("pmpu/waveform.data",),
                (f"{UCI_SITE}/static/public/107/data.csv",),
                "The first half of the file trains and the second tests.",
            ),
        ),
        Plan(n_seeds=10, other_readings=True),
    ),
    "covertype": Dataset(
        "Covertype",
        (
            Source(
                _covertype(files.covertype),
                ("pmpu/covtype.data.gz",),
                (f"{UCI_SITE}/ml/machine-learning-databases/covtype/covtype.data.gz",),
                _SCALED,
            ),
            Source(
                _covertype(files.covertype_sample),
                ("pmpu/covtype-first15120.csv", "pmpu/covtype-sample50k.csv.gz"),
                note=f"{_SCALED} A random sample, less any training and validation rows in it, "
                "stands in for the 565,892 test rows.",
            ),
        ),
        Plan(pool=6000, other_readings=True),
    ),
    "mnist": Dataset(
        "MNIST",
        (
            Source(
                _mnist,
                tuple(f"pmpu/mnist-{name}" for name in MNIST_FILES),
                tuple(f"{MNIST_SITE}/{name}" for name in MNIST_FILES),
                f"Our own HOG features, reduced to {MNIST_COMPONENTS} principal components "
                "without using labels.",
            ),
        ),
        Plan(pool=6000, classifier_seeds=2),
    ),
    "rcv1": Dataset(
        "RCV-1",
        (
            *_supplied("rcv1"),
            Source(
                files.libsvm,
                ("pmpu/rcv1.bz2", "pmpu/rcv1.t.bz2"),
                tuple(
                    f"{LIBSVM_SITE}/multiclass/rcv1_{part}.multiclass.bz2"
                    for part in ("train", "test")
                ),
            ),
        ),
    ),
    "cifar10": Dataset("CIFAR-10", _supplied("cifar10")),
    "cifar100": Dataset("CIFAR-100", _supplied("cifar100"), Plan((0.01, 0.03, 0.1, 0.2, 0.5))),
    "rcv1-sample": Dataset(
        "RCV1 sample",
        (
            Source(
                files.vowpal_wabbit,
                ("pmpu/rcv1_small.dat", "pmpu/rcv1_small_test.data"),
                note="Not the paper's 53-class set: two classes, to exercise sparse input.",
            ),
        ),
        Plan(classifier_seeds=1),
    ),
}

CATALOGUE = {"density": DENSITY, "pmpu": PMPU}
