from streamlit.testing.v1 import AppTest


def run_handler(error):
    script = f"""
import streamlit as st
from pages.kit.errors import show_callback_error
from pu_core import InputError
st.text(show_callback_error({error}))
"""
    return AppTest.from_string(script).run(timeout=60)


def test_bad_input_in_a_callback_is_advice_with_a_way_back_and_a_fault_is_not_hidden():
    refused, broken = run_handler("InputError('Draw fewer rows')"), run_handler("KeyError()")
    assert (refused.error[0].value, refused.text[0].value) == ("Draw fewer rows", "True")
    assert len(refused.button) == 1
    assert not broken.error and broken.text[0].value == "False"
