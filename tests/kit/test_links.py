from dataclasses import fields

import pytest

from pages.convergence import settings as convergence
from pages.kit.controls import Text
from pages.kit.links import Link
from pages.margin.settings import LINK, PlayerSettings


@pytest.mark.parametrize("link", [LINK, convergence.LINK], ids=lambda link: link.name)
def test_the_address_holds_every_setting(link):
    assert set(link.query(link.defaults)) == {field.name for field in fields(link.defaults)}


def test_settings_survive_the_round_trip():
    settings = PlayerSettings(
        tau=0.3, noise=0.35, start=None, learner_tau=1.25, retrain=True, speed=0.5
    )
    assert LINK.parse(LINK.query(settings)) == settings


@pytest.mark.parametrize("text", ["", "x", "nan", "inf", "-1", "1e999", "0.123", "9" * 5000, "\0"])
def test_a_bad_value_takes_its_default_and_spares_the_good_ones(text):
    query = dict.fromkeys(LINK.controls, text) | {"seed": "7", "unknown": "1"}
    assert LINK.parse(query) == PlayerSettings(seed=7)


def test_a_text_setting_is_checked():
    link = Link("demo", convergence.ConvergenceSettings(), map=Text(int))
    assert [link.parse({"map": text}).map for text in ("12", "x")] == ["12", "size"]


def test_an_address_sets_the_widgets_and_a_widget_sets_the_address(open_page):
    app = open_page("margin", known="25", tau="1.5", noise="7")
    assert app.slider(key="margin.known").value == 25
    app.slider(key="margin.seed").set_value(3).run()
    app.toggle(key="margin.start.auto").set_value(True).run()
    assert app.query_params == LINK.query(PlayerSettings(known=25, tau=1.5, seed=3, start=None))


def test_reset_replaces_all_the_settings_but_the_pinned_run(open_page):
    app = open_page("margin", known="25", tau="1", pinned="tilts=1_0.5")
    next(button for button in app.button if button.label == "Reset").click().run()
    assert app.slider(key="margin.known").value == 10
    assert app.query_params == LINK.query(PlayerSettings(pinned="tilts=1_0.5"))
