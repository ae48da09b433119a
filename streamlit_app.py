"""The dashboard's entry point: `streamlit run streamlit_app.py`."""

from infogain.ui import shell

shell.run()
