from streamlit.testing.v1 import AppTest


def run_handler(error):
    script = f"""
import streamlit as st
from pages.kit.errors import show_callback_error
from pu_core import InputError
st.text(show_callback_error({error}))
"""
    return AppTest.from_string(script).run(timeout=60)


def test_after_a_failed_run_a_widgets_value_is_sent_to_the_browser_again():
    script = """
import streamlit as st
from pages.kit.controls import Slider
from pages.kit.errors import show_callback_error
Slider("Points", 1, 9, 1).draw("points", 5, print)
if st.session_state.pop("fails", False):
    show_callback_error(KeyError())
"""
    app = AppTest.from_string(script).run(timeout=60)
    app.session_state["fails"] = True
    assert not app.run().slider[0].proto.set_value
    assert "points" not in app.session_state


def test_bad_input_in_a_callback_is_advice_with_a_way_back_and_a_fault_is_not_hidden():
    refused, broken = run_handler("InputError('Draw fewer rows')"), run_handler("KeyError()")
    assert (refused.error[0].value, refused.text[0].value) == ("Draw fewer rows", "True")
    assert len(refused.button) == 1
    assert not broken.error and broken.text[0].value == "False"
