"""Every script and stylesheet, and every use of Streamlit's or Starlette's private parts.

docs/browser.md lists them, with what each buys and what happens when it breaks.
"""
