"""Reading a report back."""

import base64
import html
import re
import shlex

from markupsafe import Markup

from eigentree.report import page as report_page


def skip_drawing(monkeypatch):
    """From here on, plots are defined but not rendered, which is most of a small report's time."""
    monkeypatch.setattr(report_page, "svg", lambda plot: Markup("<svg></svg>"))


def recipe_of(page):
    return html.unescape(re.search('<pre id="command">(.*?)</pre>', page, re.DOTALL)[1])


def command_of(page):
    return shlex.split(recipe_of(page))[1:]


def enclosed(page):
    links = re.findall(r'download="(.*?)" href="data:.*?,(.*?)"', page)
    return {name: base64.b64decode(content) for name, content in links}


def words(markup):
    """What a reader sees, apart from the pictures."""
    shown = re.sub("<style.*?</style>|<svg.*?</svg>|<[^>]*>", "", markup, flags=re.DOTALL)
    return " ".join(html.unescape(shown).split())


def section(page, name):
    found = re.search(f'<section id="{name}">(.*?)</section>', page, re.DOTALL)
    return words(found[1]) if found else ""


def findings(page):
    """Every number of the result, the order, the checks and the methods."""
    return " ".join(section(page, name) for name in ("result", "order", "checks", "methods"))
