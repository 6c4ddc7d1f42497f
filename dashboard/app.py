"""The entry point for `panel serve dashboard/app.py`."""

from eigentree_dashboard.page import make_page

make_page().servable()
