"""AppTest runs no page for an st.App file, so this script runs one as the app would."""

import runpy

import streamlit as st

from pu_core.paths import ROOT
from pu_core.ui.errors import showing_input_errors

with showing_input_errors():
    runpy.run_path(str(ROOT / "pages" / f"{st.session_state['page_under_test']}.py"))
