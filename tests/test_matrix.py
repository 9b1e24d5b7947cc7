"""Every format, depth, channel count and colour space, to every format, with every export option.

Each attribute is right when another program reads it back, or a note names it. What must be right
is stated here a second time, so that naming everything would not pass.
"""

import io
import shutil
from functools import cache

import imagecodecs
import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image, ImageCms
from specimens import HEIC, P3, PLAIN, SIZE, SPECIMENS, attributes, decoded, make_all

from panocrop import OptionError, OutputError, files
from panocrop.files import Export

pytestmark = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")

OUTPUTS = "png", "tif", "jpg", "webp", "avif", "jxl", "exr"
LOSSY = "jpg", "webp", "avif", "jxl"
EXPORTS = {"plain": {}, "lossy": {"save_quality": 92}, "small": {"max_side": 35}}
EXPORTS |= {"srgb": {"srgb": True}, "strip": {"strip": True}}

# ExifTool's names for a value, the word for it in a note, and the formats that must carry it.
CARRIED = {
    "Artist": ("EXIF", OUTPUTS[:-1]),
    "Copyright Owner": ("EXIF", OUTPUTS),
    "LensModel": ("EXIF", OUTPUTS[:-1]),
    "GPSLatitude": ("EXIF", OUTPUTS[:-1]),
    "Title": ("XMP", OUTPUTS),
    "CopyrightNotice": ("IPTC", ("png", "tif", "jpg")),
    "Comment": ("comment", ("png", "jpg")),
    "Disclaimer": ("text", ("png",)),
}
SRGB, LINEAR = ImageCms.createProfile("sRGB"), 1.0
ADOBE_RGB = imagecodecs.cms_profile("adobergb")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Each specimen, with the picture that panocrop reads and the tags that ExifTool does."""
    make_all(folder := tmp_path_factory.mktemp("specimens"))
    tags = attributes(folder)
    found = [(each, files.read(folder / each.name), tags[each.name]) for each in SPECIMENS]
    return found, folder, tags


def test_every_specimen_is_read_as_it_was_made(inputs):
    for specimen, picture, _ in inputs[0]:
        truth, pixels = specimen.pixels, picture.pixels
        if specimen.opaque and pixels.shape[2] == 3:  # Some encoders drop an alpha that is idle.
            truth = truth[..., :3]
        assert (pixels.shape, pixels.dtype) == (truth.shape, truth.dtype), specimen.name
        lossy = {"jpg": 2, "hdr": 0.004, "avif": 16 * (specimen.dtype == "uint16")}
        assert np.abs(pixels - 1.0 * truth).max() <= lossy.get(specimen.format, 0), specimen.name
        assert pixels.shape[2] % 2 or (pixels[PLAIN] == truth[PLAIN])[..., -1].all(), specimen.name


def test_the_specimens_have_the_tags(inputs):
    for names in CARRIED:
        assert sum(value(tags, names) is not None for tags in inputs[2].values()) >= 5, names


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("output", OUTPUTS)
def test_all_is_carried_or_named(inputs, tmp_path, output, export):
    notes = {}
    for specimen, picture, _ in inputs[0]:
        path, options = tmp_path / f"{specimen.name}.{output}", Export(**EXPORTS[export])
        if refusal := refused(specimen, output, export):
            with pytest.raises((OptionError, OutputError), match=refusal):
                files.write(path, picture, picture.metadata, export=options)
        else:
            notes[path] = picture.losses + files.write(
                path, picture, picture.metadata, export=options
            )
    assert sorted(tmp_path.iterdir()) == sorted(notes)
    written = attributes(tmp_path) if notes else {}
    for specimen, picture, before in inputs[0]:
        if (path := tmp_path / f"{specimen.name}.{output}") in notes:
            after, said = written[path.name], " ".join(notes[path])
            check_tags(path, before, after, said, export)
            check_samples(path, specimen, picture.pixels, said, export)
            check_colour(path, specimen, after, said, export)


@pytest.mark.parametrize("output", OUTPUTS[:-1])
def test_heic_s_tags_are_carried_or_named(inputs, tmp_path, output):
    pytest.importorskip("pi_heif")
    picture, path = files.read(inputs[1] / HEIC.name), tmp_path / f"a.{output}"
    said = " ".join(picture.losses + files.write(path, picture.pixels[..., :3], picture.metadata))
    after = attributes(path)[path.name]
    check_tags(path, inputs[2][HEIC.name], after, said, "plain")
    assert shown((0.7, 0.4, 0.2), stated(path, after)) == pytest.approx(
        shown((0.7, 0.4, 0.2), P3), abs=1
    )


def refused(specimen, output, export):
    """The words of the refusal that is due, if one is."""
    floats = specimen.dtype == "float32" and export != "srgb"
    deep = specimen.dtype == "uint16" and export not in ("srgb", "lossy")
    if export == "lossy" and output not in LOSSY:
        return "is lossless"
    if (floats and output not in ("tif", "jxl", "exr")) or (output == "exr" and not floats):
        return "cannot hold .* samples"
    if deep and output == "webp":
        return "cannot hold 16-bit"
    return "cannot hold transparency" if specimen.transparent and output == "jpg" else None


def value(tags, names):
    return next((tags[name] for name in names.split() if name in tags), None)


def check_tags(path, before, after, said, export):
    assert "Warning" not in after, (path.name, after["Warning"])
    for names, (word, formats) in CARRIED.items():
        old, new = value(before, names), value(after, names)
        if export == "strip" or old is None:
            assert new is None, (path.name, names)
        elif path.suffix[1:] in formats and before["FileType"] != "GIF":
            assert new == old, (path.name, names)
            assert f"the {word}" not in said, path.name
        else:
            assert new == old or (new is None and word in said), (path.name, names)
    old = None if export == "strip" else dots_an_inch(before)
    assert dots_an_inch(after) == old, path.name


def dots_an_inch(tags):
    if per_metre := value(tags, "PixelsPerUnitX PixelsPerMeterX"):
        return round(per_metre * 0.0254)
    return None if tags.get("XResolution", 1) == 1 else round(tags["XResolution"])


def check_samples(path, specimen, pixels, said, export):
    found, output = decoded(path), path.suffix[1:]
    assert found.shape[:2] == ((23, 35) if export == "small" else SIZE), path.name
    assert (found.shape[2] > 2) == (specimen.channels > 2 or "stored as RGB" in said), path.name
    if specimen.transparent:
        assert not found[:3, :3, -1].any(), path.name
        assert (found[PLAIN][..., -1] == 1).all() or (output, export) == ("jxl", "lossy"), path.name
    elif found.shape[2] % 2 == 0:
        assert (found[..., -1] == 1).all(), path.name
    bits = {"jpg": 8, "webp": 8, "avif": 12}.get(output, 16)
    deep = specimen.dtype == "uint16" or (specimen.dtype, export) == ("float32", "srgb")
    assert (f"keeps {bits} of the 16" in said) == (deep and bits < 16), path.name
    if export in ("plain", "strip") and output != "jpg":
        colours = 3 if specimen.channels > 2 else 1
        truth = pixels[..., :colours] / {"uint8": 255, "uint16": 65535}.get(specimen.dtype, 1)
        allowed = 0.51 / 2**bits if "of the 16" in said else 1e-9
        assert np.abs(found[..., :colours] - truth).max() <= allowed, path.name


def check_colour(path, specimen, after, said, export):
    """The plain part of the picture must look as it did, in whatever way the file states that."""
    output, truth = path.suffix[1:], specimen.pixels[PLAIN][0, 0]
    truth = truth[: 3 if specimen.channels > 2 else 1] / {"uint8": 255, "uint16": 65535}.get(
        specimen.dtype, 1
    )
    space = stated(path, after)
    if "PQ" in specimen.colour:
        kept = export != "srgb" and output in ("png", "avif", "jxl")
        assert (space == "PQ") == kept, path.name
        assert ("clipped" if export == "srgb" else "HDR") in said or kept, path.name
        if specimen.profile and export != "srgb" and specimen.channels > 2:
            assert after.get("ICC_Profile") == P3 or "profile could not" in said, path.name
        return
    old = {"profile": specimen.profile, "P3": P3, "Adobe RGB": ADOBE_RGB}.get(specimen.colour)
    old = old or (LINEAR if specimen.dtype == "float32" else None)
    if specimen.profile and export != "srgb" and output != "jxl" and "as RGB" not in said:
        assert space == specimen.profile, path.name
    found = decoded(path)[PLAIN].mean(axis=(0, 1))
    found = found[: 3 if len(found) > 2 else 1]
    assert shown(found, space) == pytest.approx(shown(truth, old), abs=3), path.name


def stated(path, tags):
    """A written file's colour space: a profile, "PQ", `LINEAR`, or None for sRGB."""
    points = tags.get("ColorPrimaries"), tags.get("TransferCharacteristics")
    icc = tags.get("ICC_Profile")
    if path.suffix == ".jxl":  # ExifTool does not look into the codestream.
        if path.stat().st_size < 128:  # Too small for OpenImageIO, until a box of nothing is added.
            data = path.read_bytes()
            path = path.with_name("padded.jxl")
            path.write_bytes(data + (b"" if data[0] else b"\0\0\0\0free") + bytes(128))
        spec = oiio.ImageInput.open(str(path)).spec()
        icc = np.asarray(spec.getattribute("ICCProfile"), np.uint8).tobytes()
        points = spec.getattribute("CICP") or points
    if points[1] == 16:
        return "PQ"
    floats = path.suffix == ".exr" or str(tags.get("SampleFormat")).startswith("3")
    return icc or {12: P3}.get(points[0], LINEAR if floats else None)


def shown(samples, space):
    """The 8-bit sRGB of these samples, grey or RGB from 0 to 1."""
    rgb = np.broadcast_to(samples, 3)
    if space in (None, LINEAR):
        return 255 * (1.055 * rgb ** (1 / 2.4) - 0.055 if space else rgb)
    levels = tuple(round(255 * sample) for sample in rgb)
    grey = space[16:20] == b"GRAY"
    patch = Image.new("L" if grey else "RGB", (1, 1), levels[0] if grey else levels)
    return np.array(transform(space, patch.mode).apply(patch).getpixel((0, 0)))


@cache
def transform(profile, mode):
    return ImageCms.buildTransform(io.BytesIO(profile), SRGB, mode, "RGB")
