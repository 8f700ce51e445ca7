import bz2
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import joblib
import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_digits, make_blobs

from pu_core.cli import main
from pu_core.studies.confusion import Confusion
from pu_core.studies.papers import datasets, density, files, pmpu, results, runner
from pu_core.studies.papers.datasets import Plan
from pu_core.studies.papers.files import TrainTest, hog, make_waveform

SMALL_PLAN = Plan((0.1,), 1, classifier_ratios=(0.1,), classifier_seeds=1)


def blobs(n_classes):
    X, y = make_blobs(240, 6, centers=n_classes, random_state=0)
    return TrainTest(X[:120], y[:120], X[120:], y[120:])


def write_libsvm(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    dump_svmlight_file(*data[:2], str(path), zero_based=False)
    dump_svmlight_file(*data[2:], f"{path}.t", zero_based=False)


def shrink(monkeypatch, name):
    monkeypatch.setattr(pmpu, "SVM_ROUNDS", 2)
    monkeypatch.setattr(pmpu, "CLASSIFIER_ROUNDS", 1)
    monkeypatch.setattr(pmpu, "C_GRID", pmpu.C_GRID[5:8])
    monkeypatch.setattr(pmpu, "TREES", 3)
    monkeypatch.setitem(
        datasets.CATALOGUE["pmpu"], name, datasets.CATALOGUE["pmpu"][name]._replace(plan=SMALL_PLAN)
    )


def reproduce(*arguments):
    return main(["reproduce", *map(str, arguments)])


def test_the_papers_f_combines_accuracy_with_recall():
    truth, f = np.repeat([1, 1, 0, 0], [5, 5, 15, 75]), np.repeat([1, -1, 1, -1], [5, 5, 15, 75])
    expected = {"accuracy": 80, "recall": 50, "paper_f": 61.538, "f1": 33.333}
    assert density.scores(Confusion.of(truth, f)) == expected


def test_generated_waveform_has_breimans_class_means():
    X, y = make_waveform(30_000, seed=0)
    # At position 7 the three waves are 6, 0 and 2 high, and a class is an even blend of two.
    assert [X[y == k, 6].mean() for k in range(3)] == pytest.approx([3, 4, 1], abs=0.06)


def test_hog_sees_the_direction_of_an_edge_and_not_its_contrast():
    edge = np.zeros((28, 28), dtype=np.uint8)
    edge[:, 14:] = 100
    faint, bright, turned = hog(np.array([edge, 2 * edge, edge.T])).reshape(3, 12, -1)
    assert bright == pytest.approx(faint)
    assert (turned.sum(axis=1).argmax() - faint.sum(axis=1).argmax()) * 30 == 90


def test_each_class_keeps_its_share_of_labels_and_the_rest_are_hidden():
    X, y = load_digits(return_X_y=True)
    rows, s = pmpu.hide_labels(TrainTest(np.c_[y, X], y, X, y), 0.1, pool=500, seed=0)
    assert np.bincount(s[s >= 0]).tolist() == np.round(0.1 * np.bincount(y)).tolist()
    assert np.sum(s < 0) == 500
    assert (rows[s >= 0, 0] == s[s >= 0]).all()


def test_highest_is_kept_apart_from_last():
    curves = [70, 90, 80], [60, 50, 70]
    runs = [{"model": "svm", "ratio": 0.01, "curves": {"no_tau": curve}} for curve in curves]
    (row,) = pmpu.summarise(runs)
    assert [row[name] for name in ("first", "last", "lowest", "highest")] == [65, 75, 60, 80]


def test_the_quick_density_run_needs_no_files_and_says_what_it_left(tmp_path, capsys):
    out = tmp_path / "out.json"
    assert reproduce("density", "--quick", "--out", out) == 0
    printed = capsys.readouterr()
    assert "Not run: a1a" in printed.out
    for name, record in results.read(out, "density").items():
        stored = results.stored("density")[name]
        assert results.largest_difference(record["runs"], stored["runs"]) < 0.3


@pytest.mark.parametrize("form", ["npz", "libsvm"])
def test_supplied_features_take_the_same_path(form, tmp_path, monkeypatch):
    shrink(monkeypatch, "cifar10")
    if form == "npz":
        (tmp_path / "pmpu").mkdir()
        np.savez(tmp_path / "pmpu" / "cifar10.npz", **blobs(3)._asdict())
    else:
        write_libsvm(tmp_path / "pmpu" / "cifar10", blobs(3))
    summary = runner.run_dataset("pmpu", "cifar10", tmp_path)["summary"]
    assert {row["model"] for row in summary} == {"svm", "logistic", "forest", "boosting"}
    assert min(row["last"] for row in summary if row["model"] == "svm") > 90


def test_libsvm_files_are_read_at_one_width_and_may_be_packed(tmp_path):
    (train := tmp_path / "train.bz2").write_bytes(bz2.compress(b"1 1:5\n-1 2:6\n"))
    (test := tmp_path / "test").write_bytes(b"1 |f 3:7\n")
    data = files.libsvm(train, test)
    assert data.X_train.toarray().tolist() == [[5, 0, 0], [0, 6, 0]]
    assert data.X_test.toarray().tolist() == [[0, 0, 7]]


def test_the_rcv1_sample_stays_sparse_and_beats_chance(shared, monkeypatch):
    monkeypatch.setattr(pmpu, "CLASSIFIER_ROUNDS", 1)
    data = pmpu.scaled(datasets.CATALOGUE["pmpu"]["rcv1-sample"].forms[0].load(shared))
    assert sparse.issparse(data.X_train) and data.X_train.shape[1] > 40_000
    assert pmpu.retraining_run(data, SMALL_PLAN, "logistic", 0.2, 0)["curves"]["guarded"][-1] > 70


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A folder served on loopback, from which a1a is fetched."""
    folder = tmp_path / "site"
    folder.mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        urls = tuple(f"http://127.0.0.1:{server.server_port}/{name}" for name in ("a1a", "a1a.t"))
        a1a = datasets.CATALOGUE["density"]["a1a"]
        local = a1a._replace(forms=[a1a.forms[0]._replace(urls=urls)])
        monkeypatch.setitem(datasets.CATALOGUE["density"], "a1a", local)
        yield folder
        server.shutdown()


def test_files_are_fetched_only_on_request(publisher, tmp_path, capsys):
    write_libsvm(publisher / "a1a", blobs(2))
    data = tmp_path / "data"
    data.mkdir()
    assert reproduce("density", "--data", data, "--datasets", "a1a") == 2
    assert "add --download" in capsys.readouterr().err
    assert reproduce("density", "--data", data, "--datasets", "a1a", "--download") == 0
    assert (data / "libsvm" / "a1a.t").read_bytes() == (publisher / "a1a.t").read_bytes()


def test_a_failed_download_leaves_no_file(publisher, tmp_path, capsys):
    data = tmp_path / "data"
    assert reproduce("density", "--data", data, "--datasets", "a1a", "--download") == 2
    assert "Could not fetch" in capsys.readouterr().err
    assert list((data / "libsvm").iterdir()) == []


def test_a_dask_cluster_gives_the_stored_results():
    from dask.distributed import Client

    cluster = Client(
        n_workers=1, processes=False, host="127.0.0.1", protocol="tcp://", dashboard_address=None
    )
    with cluster, joblib.parallel_config(backend="dask"):
        runs = runner.run_dataset("density", "digits")["runs"]
        assert sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert results.largest_difference(runs, results.stored("density")["digits"]["runs"]) < 0.3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--quick"),
        (["--quick", "--datasets", "digits"], "only one"),
        (["--data", "nowhere"], "no folder"),
        (["--data", ".", "--datasets", "a0a"], "Choose from"),
        (["--data", ".", "--datasets", "a1a"], "Cannot use"),
        (["--quick", "--out", "notes.json"], "Name another file"),
    ],
)
def test_bad_input_is_one_line_and_harms_nothing(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "libsvm").mkdir()
    for name in "libsvm/a1a", "libsvm/a1a.t", "notes.json":
        (tmp_path / name).write_text('{"mine": 1}')
    assert reproduce("density", *arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert json.loads((tmp_path / "notes.json").read_text()) == {"mine": 1}
