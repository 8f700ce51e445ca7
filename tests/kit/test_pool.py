"""Pools of real worker processes, which start without the pages to save time."""

import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest

from pages.kit.server.memory import memory_budget
from pages.kit.server.pool import Pool
from pages.kit.server.workers import WorkerError
from pages.lesson.export import PAGES
from pu_core import InputError, make_task, read_table
from tests.kit import jobs

PLENTY = 2**40


class Left(BaseException):
    """As Streamlit ends a run."""


def leave(done, ahead):
    if done or ahead:
        raise Left


@contextmanager
def pool_of(size, **options):
    pool = Pool(size, PLENTY, **options)
    try:
        yield pool
    finally:
        pool.resize(0)


@pytest.fixture(scope="module")
def single():
    with pool_of(1) as pool:
        yield pool


@pytest.fixture(scope="module")
def double():
    with pool_of(2) as pool:
        yield pool


@contextmanager
def visitor(pool, work, *inputs, until, can_wait=False):
    """Start a job in a thread, and yield it once ``until(done, ahead)`` has been true."""
    reached = threading.Event()

    def watch(done, ahead):
        if until(done, ahead):
            reached.set()

    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(pool.run, work, *inputs, watch=watch, can_wait=can_wait)
        assert reached.wait(120)
        yield job


@contextmanager
def long_job(pool, signal, can_wait=False):
    """Another visitor's job, which runs until the block ends and must then succeed."""
    with visitor(pool, jobs.until, signal, until=lambda done, _: done, can_wait=can_wait) as job:
        try:
            yield job
        finally:
            signal.touch()
    assert job.result() != os.getpid()


def test_a_job_whose_visitor_leaves_stops_and_its_worker_takes_the_next(single, tmp_path):
    worker = single.run(os.getpid)
    with pytest.raises(Left):
        single.run(jobs.until, tmp_path / "never", watch=leave)
    assert single.run(os.getpid) == worker


def test_answers_go_in_order_and_ahead_of_extras_that_came_earlier(single, tmp_path):
    with ExitStack() as visitors, long_job(single, tmp_path / "end"):
        extra, first, second = [
            visitors.enter_context(
                visitor(single, jobs.now, until=lambda _, n, a=ahead: n == a, can_wait=can_wait)
            )
            for can_wait, ahead in [(True, 1), (False, 1), (False, 2)]
        ]
    assert first.result() < second.result() < extra.result()


def test_a_running_extra_gives_way_to_an_answer_and_then_goes_on(single, tmp_path, monkeypatch):
    monkeypatch.setattr("pages.kit.server.pool._GIVE_WAY_SECONDS", 0.1)
    with long_job(single, tmp_path / "end", can_wait=True) as extra:
        assert single.run(abs, -1) == 1
        assert not extra.done()


def test_extras_leave_a_worker_to_answers(double, tmp_path):
    with long_job(double, tmp_path / "end", can_wait=True):
        assert double.run(abs, -1) == 1
        with pytest.raises(Left):
            double.run(abs, -1, watch=leave, can_wait=True)


def test_quick_work_takes_a_free_worker_and_depends_on_none(single, tmp_path):
    with long_job(single, tmp_path / "end") as other:
        assert single.run_quick(os.getpid) == os.getpid()
    assert single.run_quick(os.getpid) == other.result()
    assert single.run_quick(jobs.die_unless_in, os.getpid()) == os.getpid()


# After the others that share its worker, whose every job is slower once scikit-learn is loaded.
def test_a_result_holds_the_very_inputs_that_it_took_and_errors_come_back_whole(single):
    task = make_task(read_table("example:machines"))
    table, y, subset = single.run(jobs.parts_of, task)
    assert table is task.table is subset.table
    assert y is task.y
    assert subset.X.equals(task.X[:2])

    worker = single.run(os.getpid)
    with pytest.raises(InputError, match="No such sheet") as refused:
        single.run(jobs.refuse)
    assert refused.value.option == "sheet"
    with pytest.raises(WorkerError, match="more memory than the server can spare"):
        single.run(bytearray.__mul__, bytearray(1), 2**60)
    assert (single.run(os.getpid), single.run(jobs.threads)) == (worker, {1})


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_a_teaching_page_can_hand_its_work_to_a_worker(page):
    job = page.data, page.link.defaults
    assert pickle.loads(pickle.dumps(job)) == job


def test_a_worker_that_outgrows_the_memory_or_dies_costs_nobody_else_anything(double, tmp_path):
    with long_job(double, tmp_path / "end"):
        with pytest.raises(WorkerError, match="stopped unexpectedly") as died:
            double.run(os._exit, 1)
        assert "memory" not in str(died.value)
        double.run(os.getpid)
        double.memory += 2**28 - double.free_memory()
        with pytest.raises(WorkerError, match="more memory than the server can spare"):
            double.run(jobs.grow)
        double.memory = PLENTY


def test_a_stalled_worker_is_replaced_and_a_silent_busy_one_is_not(monkeypatch):
    monkeypatch.setattr("pages.kit.server.workers._STOP_SECONDS", 0.1)
    with pool_of(1, stall_seconds=0.6) as pool:
        stalled = pool.run(os.getpid)
        pool.run(jobs.spin, 1.0)
        psutil.Process(stalled).suspend()
        with pytest.raises(WorkerError, match="stopped responding"):
            pool.run(os.getpid)
        stalled = pool.run(os.getpid)
        psutil.Process(stalled).suspend()
        assert pool.run_quick(os.getpid) == os.getpid()


def test_a_worker_that_cannot_start_says_so(monkeypatch, tmp_path):
    with pool_of(1, preload=["no_such_module"]) as pool:
        with pytest.raises(WorkerError, match="could not start"):
            pool.run(os.getpid)
        monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
        pool.warm_up()
        with pytest.raises(WorkerError, match="could not start"):
            pool.run(os.getpid)


def test_a_pipe_that_may_not_grow_still_serves_and_an_unwanted_worker_ends(monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    monkeypatch.setattr(pytest.importorskip("fcntl"), "fcntl", refuse)
    with pool_of(1) as pool:
        worker = psutil.Process(pool.run(os.getpid))
        pool.resize(1)
        assert pool.run(len, bytes(2**21)) == 2**21 and worker.is_running()
    assert psutil.wait_procs([worker], timeout=30)[1] == []


@pytest.mark.parametrize(
    ("listing", "limits"),
    [
        ("0::/", {"memory.max": 2**30}),
        ("0::/a/b", {"memory.max": "max", "a/memory.max": 2**30, "a/b/memory.max": 2**31}),
        ("4:memory:/docker/x\n0::/", {"memory/memory.limit_in_bytes": 2**30}),
        ("4:cpu,memory:/x", {"memory/x/memory.limit_in_bytes": 2**30}),
    ],
)
def test_the_least_limit_on_the_container_sets_the_memory(listing, limits, tmp_path, monkeypatch):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in (files | {"proc/self/cgroup": listing}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory_budget(tmp_path) == 768 * 2**20
    monkeypatch.setenv("PU_LAB_MEMORY_MB", "500")
    assert memory_budget(tmp_path) == 475 * 2**20
