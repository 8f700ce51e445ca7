"""``pu-lab --table``, and what a command says of its flags."""

import gc
import runpy
import weakref

import pytest
from streamlit.testing.v1 import AppTest

from pages.kit.table import results
from pages.kit.table.state import OpenFile, Workspace
from pu_core import __version__, make_task
from pu_core.cli import main
from pu_core.cli.flags import with_flag
from pu_core.tables.messages import AmbiguityError, Note
from pu_core.tables.served import SERVED

ROWS = "size,side,grade\n" + "1.5,left,a\n2.5,right,b\n3.5,left,b\n" * 10


@pytest.fixture
def credit(tmp_path, monkeypatch):
    monkeypatch.setattr(runpy, "run_module", lambda *args, **options: None)
    monkeypatch.setattr("sys.argv", [])
    (path := tmp_path / "credit.csv").write_text(ROWS)
    yield str(path)
    SERVED.clear()


def test_a_served_table_opens_on_its_flags_and_is_worked_on_once_for_all(credit, monkeypatch):
    assert main(["--table", credit, "--label", "side"]) == 0
    tasks = []
    for space in Workspace(), Workspace():
        monkeypatch.setattr(results, "workspace", lambda space=space: space)
        file = space.open_shared("credit")
        tasks.append(results.cached(make_task, file.table, file.choices["label"]))
    assert tasks[0] is tasks[1]
    assert "read_table('credit.csv')" in tasks[0].python_source()
    assert tasks[0].label == "side"


def test_a_teaching_page_offers_the_served_table_for_the_lesson(credit):
    main(["--table", credit, "--label", "side"])
    script = "from pages.lesson.download import show_download\nshow_download('margin')"
    (box,) = AppTest.from_string(script).run(timeout=60).checkbox
    assert "credit" in box.label and not box.value


@pytest.mark.parametrize(("address", "is_told"), [("127.0.0.1", False), ("0.0.0.0", True)])
def test_the_teacher_is_told_when_others_can_see_the_table(credit, capsys, address, is_told):
    main(["--table", credit, "--label", "side", "--address", address])
    assert ("can see and download “credit.csv”" in capsys.readouterr().err) == is_told


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--table {} --label nothing", "credit.csv: "),
        ("--table {} --table {} --label side", "Two tables would be called credit"),
        ("--label side", "Add --table FILE"),
    ],
)
def test_a_table_that_cannot_be_served_is_refused_before_the_app_starts(
    credit, capsys, flags, said
):
    assert main([word.format(credit) for word in flags.split()]) == 2
    assert said in capsys.readouterr().err


def test_an_upload_is_freed_when_the_next_replaces_it_though_a_callback_holds_its_file():
    space, first = Workspace(), OpenFile("first.csv", ROWS.encode())
    first.read()
    table = weakref.ref(first.table)
    space.keep_only(first)
    space.keep_only(OpenFile("second.csv", ROWS.encode()))
    gc.collect()
    assert (table(), first.content) == (None, b"")


def test_a_question_and_an_undo_name_their_flags_ready_for_a_shell():
    question = AmbiguityError("Which?", "label", {"died": "died", "my col": "my col"})
    assert with_flag(question) == "Which? Add --label died or --label 'my col'."
    question = AmbiguityError("New?", "group", {"job": "Yes", "": "No"})
    assert with_flag(question) == "New? Add --group job (Yes) or --group '' (No)."
    note = Note("Left out.", "include", undo=("a", "b"))
    assert with_flag(note) == "Left out. [to undo: --include a --include b]"


def test_a_files_escape_codes_do_not_reach_the_terminal(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text(ROWS.replace("size", "si\x1b[2Jze"))
    for command in "inspect", "penalties":
        assert main([command, str(path), "--label", "grade"]) == 0
    assert "\x1b" not in "".join(capsys.readouterr())


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"pu-lab {__version__}\n"
