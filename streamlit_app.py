"""The dashboard's entry point: `streamlit run streamlit_app.py`."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Before NumPy starts. `infogain.cli.main` says why.

from infogain.ui.shell import router

router.run()
