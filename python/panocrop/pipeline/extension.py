"""More canvas around a scene."""

from dataclasses import replace

import numpy as np

from panocrop import _core
from panocrop.files import limits
from panocrop.files.codecs import Layout
from panocrop.notes import Kind
from panocrop.values.options import Options
from panocrop.values.scene import Scene


def extended_layout(layout: Layout, options: Options) -> Layout:
    """That of a picture with the canvas that `options` add."""
    _, _, width, height = _core.extend.frame(options, layout.width, layout.height)
    return replace(layout, width=width, height=height)


def extended(scene: Scene, options: Options, call: _core.Call) -> Scene:
    """`scene` with the canvas that `options` add."""
    if options["extend"] is None:
        return scene
    before = Layout.of(scene.pixels)
    after = extended_layout(before, options)
    limits.check_extension(after, options["max_pixels"], sphere=options["extend"] == "sphere")
    fields = _core.extend.extended(scene, options, call).items()
    scene = replace(scene, **{name: new for name, new in fields if new is not None})
    scene.known.flags.writeable = False
    x, y, width, height = scene.input
    if options["extend"] == "sphere" and options["horizon"] is None and after != before:
        guess = Kind.HORIZON_GUESSED(row=after.height // 2 - y)
        scene = replace(scene, notes=(*scene.notes, guess))
    if scene.precise is not None:
        margins = (y, after.height - y - height), (x, after.width - x - width), (0, 0)
        scene = replace(scene, precise=np.pad(scene.precise, margins))
    return scene
