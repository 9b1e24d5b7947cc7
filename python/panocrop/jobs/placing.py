"""Where a job's input lies on the sphere: by its tags, by its stitcher's, or by the picture."""

from dataclasses import dataclass
from typing import Self

from panocrop import _core
from panocrop.errors import OptionError
from panocrop.files.codecs import Layout
from panocrop.files.metadata import Metadata, exif, gpano
from panocrop.files.metadata.gpano import Placement
from panocrop.notes import Kind, Notes
from panocrop.values.options import Options
from panocrop.values.scene import Projection, Scene


@dataclass(frozen=True)
class Placing:
    """What a file's header and the options say, before the picture is seen."""

    tagged: Placement | None
    stated: Projection | None
    anew: bool = False
    """Whether the result gets GPano tags that are made for it."""
    horizon: float | None = None
    """For those: the rows above it, unless only the picture can tell."""
    notes: Notes = ()

    @classmethod
    def of(cls, metadata: Metadata, layout: Layout, options: Options) -> Self:
        tagged = gpano.read(metadata.xmp, layout.width, layout.height)
        stated, closes = _projection(tagged), options["extend"] == "sphere"
        anew = options["gpano"] and (not tagged or options["horizon"] is not None)
        if (anew or closes) and not options["wrap"] and stated in (None, "flat"):
            asked = "--extend sphere closes" if closes else "--gpano tags"
            raise OptionError(f"{asked} a 360-degree panorama; add --wrap if this is one")
        named = gpano.projection(metadata.xmp) or gpano.hugin_projection(_comments(metadata))
        if named not in (None, gpano.EQUIRECTANGULAR):
            if closes:
                raise OptionError(
                    f"the panorama is {named}, and so no part of a sphere; "
                    "stitch it as equirectangular, or give --extend a percentage"
                )
            stated = "circle" if options["wrap"] or stated == "sphere" else stated
            return cls(tagged, stated, notes=(Kind.NOT_TAGGED(projection=named),) * anew)
        if not (anew or closes):
            return cls(tagged, stated)
        if options["horizon"] is not None:
            return cls(tagged, stated, True, options["horizon"])
        if tagged and tagged.wraps:
            return cls(tagged, stated, not tagged.is_sphere, tagged.full_height / 2 - tagged.top)
        return cls(tagged, stated, True, *_by_stitcher(metadata, layout))

    def placement(
        self, scene: Scene, options: Options, call: _core.Call
    ) -> tuple[Placement | None, Notes]:
        """That of the input of `scene`. Refuses an extension that would leave the sphere."""
        placement, notes = self.tagged, self.notes
        _, top, width, height = scene.input
        if options["extend"] == "sphere":
            left = self.tagged.left if self.tagged and self.tagged.wraps else 0
            return Placement(left, top, width, height, width, scene.frame.height), notes
        if self.anew:
            horizon = _core.extend.horizon(scene, call) if self.horizon is None else self.horizon
            sphere = {"extend": "sphere", "horizon": horizon}
            _, y, _, full_height = _core.extend.frame(sphere, width, height)
            placement = Placement(0, -y, width, height, width, full_height)
            if self.horizon is None:
                notes = (Kind.HORIZON_GUESSED(row=full_height // 2 + y),)
        if placement and placement.equirectangular:
            placement.check_room(*scene.frame)
        return placement, notes


def _projection(placement: Placement | None) -> Projection | None:
    if placement is None:
        return None
    return "sphere" if placement.is_sphere else "circle" if placement.wraps else "flat"


def _by_stitcher(metadata: Metadata, layout: Layout) -> tuple[float | None, Notes]:
    """The horizon of a full circle, which is the middle of its stitcher's canvas."""
    canvas = metadata.canvas or gpano.StitcherCanvas(0, None)
    if rows := canvas.height or gpano.canvas_height(_comments(metadata), layout.width):
        return rows / 2 - canvas.top, ()
    # An offset on a canvas of unknown height: that of a 360 is usually the whole sphere.
    if 0 < canvas.top <= layout.width / 2 - layout.height:
        row = layout.width / 4 - canvas.top
        return row, (Kind.HORIZON_GUESSED(row=row),)
    return None, ()


def _comments(metadata: Metadata) -> bytes:
    """From wherever Hugin, or a program after it, may have put one."""
    tags = exif.parsed(metadata.exif)
    found = exif.find(tags, exif.PHOTO, exif.COMMENT), exif.find(tags, exif.DESCRIPTION)
    texts = [tag.data for tag in found if tag] + [text.value for text in metadata.comments]
    return b"".join([*texts, metadata.xmp or b""]).replace(b"\0", b"")
