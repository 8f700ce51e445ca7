"""What every command shares: encodings, threads, progress, saving, and the address served."""

import errno
import io
import os
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from pu_core import InputError
from pu_core.cli import inspect, main, serve, terminal
from pu_core.plumbing.paths import ROOT
from pu_core.plumbing.progress import heartbeat
from pu_core.plumbing.saving import check_outputs, save


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_output_survives_an_encoding_that_lacks_our_signs(monkeypatch, tmp_path, encoding):
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), encoding))
    (path := tmp_path / "t.csv").write_text("цена,b\n1,2\n3,4\n", encoding="utf-8")
    with pytest.raises(SystemExit):
        main(["penalties", "--help"])
    assert main(["inspect", str(path)]) == 0
    out.seek(0)
    printed = " ".join(out.read().split())
    assert "C+ and C-" in printed
    assert r"\u0446\u0435\u043d\u0430 number" in printed


def test_a_command_runs_on_one_thread_and_leaves_the_limits_as_they_were(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info()}

    import sklearn.svm  # noqa: F401

    seen = []
    monkeypatch.setattr(inspect, "run", lambda args: seen.append(threads()))
    with threadpool_limits(2):
        before = threads()
        main(["inspect", "anything"])
        assert (seen, threads()) == ([{1}], before)


def test_slow_work_reports_even_from_inside_a_fit_and_quick_work_is_silent(monkeypatch, capsys):
    with terminal.showing_progress("Fitting") as progress:
        progress(0.25)
        assert capsys.readouterr().err == ""
        monkeypatch.setattr(terminal, "_IN_A_LOG", 0)
        heartbeat()
    assert capsys.readouterr().err.startswith("Fitting: 25%")


@pytest.mark.parametrize(
    ("trouble", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_earlier_file_and_no_other(
    monkeypatch, tmp_path, trouble, raised
):
    def fail(_):
        raise trouble

    (path := tmp_path / "out.csv").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        save(path, b"later")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_being_told_to_end_during_a_save_leaves_no_draft(tmp_path):
    code = """import os, pathlib, signal, sys, pu_core.plumbing.saving
os.fsync = lambda file: signal.raise_signal(signal.SIGTERM)
pu_core.plumbing.saving.save(pathlib.Path(sys.argv[1]), b"later")"""
    (path := tmp_path / "out.csv").write_bytes(b"earlier")
    assert subprocess.run([sys.executable, "-c", code, path], cwd=ROOT).returncode == 143
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]
    save(path, b"later")
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_a_file_that_another_program_holds_is_to_be_closed(monkeypatch, tmp_path):
    def deny(*names):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "replace", deny)
    with pytest.raises(InputError, match=r"denied\. Give another path"):
        save(path := tmp_path / "out.csv", b"later")
    path.touch()
    with pytest.raises(InputError, match="Close it if it is open in Excel"):
        save(path, b"later")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_is_unread_ends_quietly_and_output_without_room_says_so(monkeypatch, capsys):
    reader, writer = os.pipe()
    os.close(reader)
    full = "pu-lab: Cannot print: No space left on device. Send the output elsewhere.\n"
    for place, status, said in (writer, 141, ""), (os.open("/dev/full", os.O_WRONLY), 2, full):
        with os.fdopen(place, "w") as out, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", out)
            assert (
                main(["inspect", "example:machines", "--label=fault", "--positive=yes"]) == status
            )
        assert capsys.readouterr().err == said


def test_make_refuses_an_old_python_before_it_makes_anything(tmp_path):
    old = "import sys; sys.version_info = (3, 9); exec(sys.argv[2])"
    command = ["make", "-f", ROOT / "Makefile", ".venv/pyvenv.cfg"]
    (script := tmp_path / "old.py").write_text(old)
    command.append(f"PYTHON={sys.executable} {script}")
    made = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "needs Python 3.11" in made.stderr
    assert (made.returncode, list(tmp_path.iterdir())) == (2, [script])


def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    (real := tmp_path / "real.csv").write_bytes(b"earlier")
    real.chmod(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    save(link, b"later")
    assert (link.is_symlink(), real.read_bytes()) == (True, b"later")
    assert real.stat().st_mode & 0o777 == 0o600


def test_two_outputs_cannot_share_a_name(tmp_path):
    with pytest.raises(InputError, match="two outputs"):
        check_outputs([tmp_path / "a", None, tmp_path / "b" / ".." / "a"])


def test_listening_everywhere_names_an_address_that_a_class_can_type(monkeypatch, capsys):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "down": "10.0.0.9", "wlan0": "192.0.2.20"}
    addresses = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    states = {name: SimpleNamespace(isup=name != "down") for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(serve.runpy, "run_module", lambda *args, **options: None)
    monkeypatch.setattr(sys, "argv", [])
    assert main(["--address", "0.0.0.0"]) == 0
    assert "--browser.serverAddress=192.0.2.20" in sys.argv
    assert capsys.readouterr().out.endswith("try 172.17.0.1.\n")
