"""Putting a page together from its templates, its data and its pictures.

Templates hold no user's text. That travels as JSON, and the scripts write it only as text nodes.
"""

import base64
import json
from importlib.resources import files
from string import Template

from panocrop.arrays import Pixels
from panocrop.files import as_webp


def render(name: str, title: str, data: object) -> str:
    """The page made of the templates NAME.html, NAME.css and NAME.js, with `data` inside."""
    return Template(_template("page.html")).substitute(
        title=title,
        style=_template("page.css") + _template(f"{name}.css"),
        body=_template(f"{name}.html"),
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=_template("page.js") + _template(f"{name}.js"),
    )


def picture_url(pixels: Pixels, quality: int = 82) -> str:
    """8-bit RGB or RGBA as a data URL."""
    return f"data:image/webp;base64,{base64.b64encode(as_webp(pixels, quality)).decode()}"


def _template(name: str) -> str:
    return (files("panocrop.pages") / "templates" / name).read_text("utf-8")
