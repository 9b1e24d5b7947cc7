"""The two recipes on arrays: `run` predicts, crops and fills; `fill` fills the whole frame."""

from typing import Unpack

from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Pixels
from panocrop.backends import choose_model
from panocrop.pipeline.filling import fill_area, filler_of
from panocrop.pipeline.gap import scene_of
from panocrop.pipeline.result import Result
from panocrop.values.calls import Watcher
from panocrop.values.edits import Edits
from panocrop.values.keywords import with_keywords
from panocrop.values.options import FillOptions, Options, RunOptions, settled
from panocrop.values.scene import Projection, Scene


@with_keywords
def run(
    image: ArrayLike, *, progress: Watcher | None = None, **given: Unpack[RunOptions]
) -> Result:
    """Crop a panorama as little as a good fill allows, and fill what is left.

        result = panocrop.run(image, aspect="3:1")
        result.image, result.crop, result.known_kept

    The gap is found from alpha, or else from the colour of the border, and a mask adds to it.

    Args:
        image: uint8, uint16 or floats; height x width, or height x width x 1 to 4 channels (grey
            or RGB, with or without alpha; not BGR). Or a Pillow image, or what `files.read`
            returns. It is not changed.
        progress: Called now and then with a stage's name and the share of it that is done.

    Raises:
        PanocropError: Of a kind that says whether the input, an option, the model or the backend
            is at fault.
    """
    options = settled(given)
    call = _core.Call(options["threads"], progress)
    return run_scene(scene_of(image, options, call), options, call)


def run_scene(
    scene: Scene, options: Options, call: _core.Call, edits: Edits | None = None
) -> Result:
    """`run`, once the gap is found, or the replay of `edits`. The core does it all."""
    backend, model = choose_model(options["backend"], options["model"])
    replayed = vars(edits) if edits else None
    made = _core.run(scene, filler_of(backend), model.native, options, replayed, call)
    return Result.from_core(made, scene, options | {"model": model}, edits, call)


@with_keywords
def fill(
    image: ArrayLike,
    *,
    sphere: bool | None = None,
    progress: Watcher | None = None,
    **given: Unpack[FillOptions],
) -> Pixels:
    """Fill every gap of `image`, and return a new array of its type. Only `extend` resizes it.

        clean = panocrop.fill(photo, missing=object_mask, grow=3)

    Known pixels come back unchanged and filled ones are opaque. With a mask, transparency outside
    it is left alone. `sphere` says whether the picture is an equirectangular sphere, whose poles
    are filled in a rotated view; by default one with `wrap` is, if it is exactly 2:1.
    """
    stated: Projection | None = None if sphere is None else "sphere" if sphere else "circle"
    options = settled({**given, "wrap": given.get("wrap") or bool(sphere)})
    call = _core.Call(options["threads"], progress)
    scene = scene_of(image, options, call, stated=stated, leave_own_gap=True)
    return fill_area(scene, scene.frame, options, call)
