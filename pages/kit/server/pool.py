"""A pool of worker processes, so that long work cannot slow or stop the server's own.

Jobs wait in two queues. *Answers* are what a visitor has nothing to look at without. *Extras* add
to an answer that is already shown, and always give way to answers.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import psutil
from joblib import cpu_count

from pages.kit.server.memory import memory_budget, release_freed_memory
from pages.kit.server.workers import OUT_OF_MEMORY, Worker, WorkerError

T = TypeVar("T")
# Is given the share that is done and how many jobs are ahead, and cancels the job by raising.
Watch = Callable[[float, int], object]

WORKER_BYTES = 200 * 2**20  # with an ordinary table
_WAIT_SECONDS = 0.1  # between two calls of a waiting job's `Watch`
_GIVE_WAY_SECONDS = 1.0  # An answer that has waited so long interrupts the extras that are running.


class _Interrupted(Exception):
    """The pool needs a job's worker back."""


@dataclass(eq=False)
class _Job:
    is_extra: bool
    since: float = field(default_factory=time.monotonic)

    def age(self) -> float:
        return time.monotonic() - self.since


class Pool:
    """Up to ``size`` workers, which with this process may take ``memory`` bytes.

    ``preload`` and ``stall_seconds`` are as for a `Worker`.
    """

    def __init__(
        self, size: int, memory: int, preload: Sequence[str] = (), stall_seconds: float = 15.0
    ) -> None:
        self.size, self.memory = size, memory
        self._preload, self._stall_seconds = preload, stall_seconds
        self._workers: dict[Worker, _Job | None] = {}
        self._answers: list[_Job] = []
        self._extras: list[_Job] = []
        self._changed = threading.Condition()
        self._server = psutil.Process()

    def run(
        self,
        work: Callable[..., T],
        *inputs: Any,
        watch: Watch | None = None,
        can_wait: bool = False,
    ) -> T:
        """Return ``work(*inputs)``, which is also given ``progress`` if it has such an argument.

        The work, its inputs and its result must pickle, and it must leave the inputs as they are.
        Work that ``can_wait`` is an extra: it may be interrupted and started again.

        Raises
        ------
        WorkerError
            If the worker cannot start, dies or stalls, or is the largest when memory runs out.
        """
        tell = watch or (lambda done, ahead: None)

        def check(done: float) -> None:
            tell(done, 0)
            if can_wait and any(job.age() > _GIVE_WAY_SECONDS for job in self._answers.copy()):
                raise _Interrupted

        while True:
            with suppress(_Interrupted):
                worker = self._wait_for_worker(_Job(can_wait), tell)
                return self._run_on(worker, work, inputs, check)

    def run_quick(self, work: Callable[..., T], *inputs: Any) -> T:
        """Return ``work(*inputs)`` from a free worker, or from this process if none delivers it."""
        job = _Job(is_extra=False)

        def check(done: float) -> None:
            if job.age() > self._stall_seconds / 3:
                raise _Interrupted

        with self._changed:
            free = (worker for worker in self._idle() if worker.is_ready and not self._answers)
            if worker := next(free, None):
                self._workers[worker] = job
        if worker:
            with suppress(_Interrupted, WorkerError):
                return self._run_on(worker, work, inputs, check)
        return work(*inputs)

    def warm_up(self, count: int = 1) -> None:
        """Start workers until there are ``count``, since each takes seconds to get ready."""
        with self._changed, suppress(WorkerError):  # A job that needs one will report the fault.
            self._idle()
            for _ in range(min(count, self._capacity()) - len(self._workers)):
                self._start_worker()

    def resize(self, count: int) -> None:
        """Start workers, or end idle ones, until there are ``count``."""
        with self._changed:
            for worker in self._idle()[::-1][: max(len(self._workers) - count, 0)]:
                worker.end()
        self.warm_up(count)

    def room(self) -> int:
        """Return the bytes that this process leaves to the workers."""
        return self.memory - self._server.memory_info().rss

    def free_memory(self) -> int:
        """Return the bytes that this process and the workers may still take."""
        return self.room() - sum(worker.memory() for worker in self._workers.copy())

    def _wait_for_worker(self, job: _Job, watch: Watch) -> Worker:
        queue = self._extras if job.is_extra else self._answers
        with self._changed:
            queue.append(job)
        try:
            while True:
                with self._changed:
                    place = (self._answers + self._extras).index(job)
                    if place == 0 and (worker := self._worker_for(job)):
                        self._workers[worker] = job
                        return worker
                    ahead = place + len(self._running())
                    self._changed.wait(_WAIT_SECONDS)
                watch(0.0, ahead)
        finally:
            with self._changed:
                queue.remove(job)
                self._changed.notify_all()

    def _worker_for(self, job: _Job) -> Worker | None:
        """Return the worker that the job at the head of the queues may have now, if any."""
        n_extras = sum(other.is_extra for other in self._running())
        if job.is_extra and n_extras >= max(self._capacity() - 2, 1):  # Two are left for answers.
            return None
        idle = self._idle()
        if not idle and len(self._workers) < self._capacity():
            idle = [self._start_worker()]
        if any(worker.is_ready for worker in self._workers):  # It may be free before a new one is.
            idle = [worker for worker in idle if worker.is_ready]
        return idle[0] if idle else None

    def _run_on(
        self, worker: Worker, work: Callable[..., T], inputs: tuple, check: Callable[[float], None]
    ) -> T:
        def watch(done: float) -> None:
            self._enforce_memory(worker)
            check(done)

        try:
            self._enforce_memory(worker)
            return worker.run(work, inputs, watch)
        finally:
            with self._changed:
                self._workers[worker] = None
                self._changed.notify_all()

    def _enforce_memory(self, worker: Worker) -> None:
        """Past the limit, end the idle workers, and then this one if it is the largest."""
        if self.free_memory() >= 0:
            return
        with self._changed:
            for idle in self._idle():
                idle.end()
            release_freed_memory()
            if self.free_memory() < 0 and worker is max(self._workers, key=Worker.memory):
                worker.end()
                raise WorkerError(OUT_OF_MEMORY)

    def _capacity(self) -> int:
        """Return how many workers there may be, beside what this process now holds."""
        return max(min(self.size, self.room() // WORKER_BYTES), 1)

    def _start_worker(self) -> Worker:
        worker = Worker(self._preload, self._stall_seconds)
        self._workers[worker] = None
        return worker

    def _running(self) -> list[_Job]:
        return [job for job in self._workers.values() if job]

    def _idle(self) -> list[Worker]:
        """Return the workers that have no job, after dropping those of them that have ended."""
        for worker, job in list(self._workers.items()):
            if job is None and not worker.is_alive:
                worker.end()
                del self._workers[worker]
        return [worker for worker, job in self._workers.items() if job is None]


_PAGES = ("pages.lesson.export", "pages.penalties.page", "pages.find.page")
# joblib's count heeds a container's quota. The extra worker lets small tables pass large ones.
POOL = Pool(min(cpu_count(), 8) + 1, memory_budget(), _PAGES)
in_worker, at_once, warm_up = POOL.run, POOL.run_quick, POOL.warm_up
