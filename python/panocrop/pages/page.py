"""Putting a page together from its templates and its data.

Templates hold no user's text. That travels as JSON, and the scripts write it only as text nodes.
"""

import json
from importlib.resources import files
from string import Template


def render(name: str, title: str, data: object) -> str:
    """The page made of the templates NAME.html, NAME.css and NAME.js, with `data` inside."""
    return Template(_template("page.html")).substitute(
        title=title,
        style=_template("page.css") + _template(f"{name}.css"),
        body=_template(f"{name}.html"),
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=_template("page.js") + _template(f"{name}.js"),
    )


def _template(name: str) -> str:
    return (files("panocrop.pages") / "templates" / name).read_text("utf-8")
