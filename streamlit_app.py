"""The dashboard's entry point: `streamlit run streamlit_app.py`."""

from infogain.ui.shell import router

router.run()
