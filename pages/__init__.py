"""Everything that needs Streamlit or a browser: a folder for each page, and the kit they share."""

import os

# One visitor's fit must not take every core. OpenMP keeps a limit for each thread, and only the
# environment sets them all. It is read as scikit-learn loads, which any page may cause.
os.environ["OMP_NUM_THREADS"] = "1"
