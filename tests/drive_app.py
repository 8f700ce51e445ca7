"""AppTest runs no page for an st.App file, so this script runs one as the app would."""

from importlib import import_module

import streamlit as st

from pages.kit.errors import showing_input_errors

with showing_input_errors():
    import_module(f"pages.{st.session_state['page_under_test']}.page").show()
