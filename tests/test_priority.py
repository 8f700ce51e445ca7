from concurrent.futures import ThreadPoolExecutor

import pytest

from pages.kit import priority


def test_work_waits_until_the_last_teaching_page_is_drawn(monkeypatch):
    monkeypatch.setattr(priority, "LONGEST_PAUSE", 60)
    with ThreadPoolExecutor(1) as pool:
        with priority.right_of_way():
            with priority.right_of_way():
                work = pool.submit(priority.give_way)
            with pytest.raises(TimeoutError):
                work.result(timeout=0.05)
        assert work.result()


def test_a_page_cannot_hold_work_up_for_ever_nor_after_it_is_interrupted(monkeypatch):
    monkeypatch.setattr(priority, "LONGEST_PAUSE", 0.01)
    with pytest.raises(KeyboardInterrupt), priority.right_of_way():
        assert not priority.give_way()
        raise KeyboardInterrupt
    assert priority.give_way()
