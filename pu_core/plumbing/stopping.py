"""Keep a fit by LIBSVM or LIBLINEAR from making its caller deaf to Ctrl-C."""

from concurrent.futures import Future, wait
from threading import Thread
from typing import Any

from sklearn.svm import SVC, LinearSVC

from pu_core.plumbing.progress import heartbeat

_BEAT_SECONDS = 0.1


def fit_stoppably(model: Any, X: Any, y: Any, **options: Any) -> Any:
    """Return ``model.fit(X, y, **options)``, with heartbeats.

    These two libraries fit in one C call, so it is made in a thread. Nothing can end that call:
    if the caller stops waiting, it runs on until it is done or the process exits.
    """
    heartbeat()
    if not isinstance(model, SVC | LinearSVC):
        return model.fit(X, y, **options)
    fitted: Future[Any] = Future()

    def fit() -> None:
        try:
            fitted.set_result(model.fit(X, y, **options))
        except BaseException as error:
            fitted.set_exception(error)

    Thread(target=fit, daemon=True).start()  # An executor's thread would hold up the exit.
    while not wait([fitted], _BEAT_SECONDS).done:
        heartbeat()
    return fitted.result()
