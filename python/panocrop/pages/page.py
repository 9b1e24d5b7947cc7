"""Putting a page together from its templates and its data.

Templates hold no user's text. That travels as JSON, and the scripts write it only as text nodes.
"""

import json
import re
from collections.abc import Sequence
from importlib.resources import files
from string import Template


def render(name: str, title: str, data: object, uses: Sequence[str] = ()) -> str:
    """The page made of the templates NAME.html, NAME.css and NAME.js, with `data` inside.

    It `uses` the styles and scripts of other names too. The editor imports those as modules.
    """
    parts = ["page", *uses, name]
    script = "".join(_template(f"{part}.js") for part in parts)
    return Template(_template("page.html")).substitute(
        title=title,
        style="".join(_template(f"{part}.css") for part in parts),
        body=_template(f"{name}.html"),
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=re.sub(r"(?m)^import .*\n", "", script),
    )


def _template(name: str) -> str:
    return (files("panocrop.pages") / "templates" / name).read_text("utf-8")
