"""From a caller's picture and masks to a scene."""

import os

from numpy.typing import ArrayLike

from panocrop import _core, notes
from panocrop.arrays import as_array, as_picture, copied, zeros
from panocrop.errors import InputError
from panocrop.pipeline.extension import extended
from panocrop.values import parsing
from panocrop.values.crops import Rect
from panocrop.values.masks import as_mask, digest
from panocrop.values.options import Options, masks_in, replacing
from panocrop.values.scene import Projection, Scene


def scene_of(
    image: ArrayLike,
    options: Options,
    call: _core.Call,
    *,
    stated: Projection | None = None,
    leave_own_gap: bool = False,
) -> Scene:
    """Finds the gap of `image`, whose file may have `stated` a projection, and extends it.

    A mask adds to the gap that the picture shows by itself, unless `leave_own_gap`.
    """
    if isinstance(image, str | os.PathLike):
        raise InputError(f"{image} is a path; for files, use run_file, fill_file or predict_file")
    array = as_array(image)
    is_odd_float = array.dtype.kind == "f" and array.dtype.itemsize != 4
    pixels = as_picture(array)
    size = pixels.shape[0], pixels.shape[1]
    masks = {
        name: as_mask(mask, size, f"{name.replace('_', '-')} mask", call.threads)
        for name, mask in masks_in(options).items()
    }
    options = replacing(options, masks)
    known, leave, borders, found = _core.gap.settle(pixels, options, leave_own_gap, call)
    known.flags.writeable = False
    exposure = _core.gap.exposure(pixels, known)
    avoid = copied(masks["avoid"]) if "avoid" in masks else None
    faces: list[Rect] = []
    if options["faces"]:
        from panocrop.faces import find_faces  # needs the `faces` extra

        faces = find_faces(pixels, known, exposure, call)
    for face in faces:
        avoid = zeros(size, bool) if avoid is None else avoid
        avoid[face.slices] = True
    scene = Scene(
        pixels,
        known,
        exposure,
        (0, 0, size[1], size[0]),
        leave,
        avoid,
        projection=_core.gap.infer_projection(options["wrap"], stated, size),
        subjects=parsing.areas("faces", faces),
        borders=dict(borders),
        notes=notes.from_core(found),
        digests={name: digest(mask) for name, mask in masks.items()},
        has_channel_axis=array.ndim == 3,
        precise=array.reshape(pixels.shape) if is_odd_float else None,
    )
    return extended(scene, options, call)
