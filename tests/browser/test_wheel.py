"""The wheel, installed on its own and run from outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.live import serve
from pu_core.plumbing import paths
from pu_core.tables import EXAMPLES
from tests.browser.test_table_upload import go_to

LAST_THING_DRAWN = {
    "margin": "Download the lesson",
    "intro": "Next: Why the margin matters",
    "convergence": "Medians of 21 random samples",
    "one_c_or_two": "fresh points. Pick a rule",
    "penalties": "Take it away",
    "your_margin": "F1 by the share known",
    "find": "Take it away",
    "papers": "Rerun the quick set now",
}


def python(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], check=True)


@pytest.fixture(scope="module")
def pu_lab(tmp_path_factory):
    """The command of a fresh environment, which borrows only the dependencies of this one."""
    folder = tmp_path_factory.mktemp("wheel")
    source, env = folder / "source", folder / "env"
    clutter = shutil.ignore_patterns(".venv", ".git", "*_cache", "build", "dist", "*.egg-info")
    shutil.copytree(paths.ROOT, source, ignore=clutter)
    python("build", "--no-isolation", "--outdir", folder, source)
    shutil.rmtree(source)

    venv.create(env, symlinks=os.name != "nt")
    places = sysconfig.get_paths("venv", vars={"base": env, "platbase": env})
    (wheel,) = folder.glob("*.whl")
    python("pip", "--python", env, "install", "--no-deps", "--no-index", wheel)
    (env / places["purelib"] / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return shutil.which("pu-lab", path=places["scripts"])


@pytest.fixture(scope="module")
def url(pu_lab, tmp_path_factory):
    """Under a base path, as behind a school's proxy."""
    command = "env", "STREAMLIT_SERVER_BASE_URL_PATH=class/lab", pu_lab
    with serve(command, cwd=tmp_path_factory.mktemp("elsewhere")) as server:
        yield f"{server.url}/class/lab"


def test_every_command_and_example(pu_lab, tmp_path, page):
    """In one process, since starting is the slow part."""
    commands = [
        *(f"inspect example:{name}" for name in EXAMPLES),
        "penalties example:machines --report report.html",
        "margin example:machines --hide 0.5",
        "find example:claims --out ranked.csv",
        "reproduce density --datasets digits",
        "lesson --table example:machines --out lesson.html",
    ]
    code = f"from pu_core.cli import main; assert not any(main(c.split()) for c in {commands})"
    interpreter = Path(pu_lab).with_name("python")
    printed = subprocess.check_output([interpreter, "-I", "-c", code], cwd=tmp_path, text=True)
    assert "Swapped" in printed
    written = {path.name for path in tmp_path.iterdir()}
    assert written == {"report.html", "ranked.csv", "lesson.html"}
    page.goto((tmp_path / "lesson.html").as_uri())
    expect(page.locator(".picture[data-ready]")).to_be_visible()


def test_a_cell_of_the_map_plays_its_run_on_a_cold_server_and_every_page_opens(page, url):
    page.goto(f"{url}/convergence?map=noise&size=500&dimension=nan")
    cell = page.get_by_role("button", name=re.compile("at τ = 1.5, noise in the band 40%"))
    error = cell.inner_text()
    cell.click()
    page.get_by_role("button", name="Pause").wait_for()
    page.get_by_role("slider", name="Step", exact=True).press("End")
    expect(page.locator(".panel strong").last).to_have_text(error)
    expect(page).to_have_url(re.compile(r"/class/lab/?\?tau=1.5&iteration=30&size=500"))

    page.goto(f"{url}/papers")
    for name, words in LAST_THING_DRAWN.items():
        go_to(page, name)
        expect(page.get_by_text(words)).to_be_visible()
        expect(page.get_by_test_id("stException")).to_have_count(0)
    # Only our own configuration hides this button.
    expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
