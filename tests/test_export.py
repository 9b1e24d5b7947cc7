"""Results for the web: another format, lossy, smaller, in sRGB, without metadata."""

import io
import struct
from dataclasses import replace
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from panoramas import names, panocrop, panorama, photograph, save
from PIL import Image, ImageCms
from stitches import as_type
from test_metadata import CIRCLE, DPI, ICC, IPTC, QUICK, exif, packet, placement

from panocrop import (
    InputError,
    OptionError,
    OutputError,
    __version__,
    files,
    fill_file,
    run_file,
    run_files,
)
from panocrop.files import Export, Metadata
from panocrop.files.metadata import Text, xmp

RGBA, PHOTO = panorama(), photograph(8)
HEIGHT, WIDTH = PHOTO.shape[:2]
TAGGED = Metadata(ICC, exif(), packet(), IPTC, (Text.comment(b"Harbour"),), resolution=DPI)


def exported(path, pixels, metadata=None, **options):
    notes = files.write(path, pixels, metadata, export=Export(**options), overwrite=True)
    return replace(files.read(path), losses=notes)


@pytest.mark.parametrize("suffix", [".jpg", ".webp", ".avif", ".jxl"])
def test_a_lower_quality_is_smaller_and_still_the_picture(tmp_path, suffix):
    sizes, path = [], tmp_path / f"a{suffix}"
    for quality in None, 85, 50:
        pixels = exported(path, PHOTO, save_quality=quality).pixels
        assert np.abs(pixels - 1.0 * PHOTO).mean() < 10
        sizes.append(path.stat().st_size)
    assert sizes[0] > sizes[1] > sizes[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "gif"}, "one of png, tif"),
        ({"format": "jpg"}, "named as PNG"),
        ({"save_quality": 0}, "from 1 to 100"),
        ({"save_quality": 80}, "PNG is lossless"),
        ({"max_side": 0}, "1 or more"),
    ],
)
def test_options_that_make_no_sense_are_refused(tmp_path, options, message):
    with pytest.raises(OptionError, match=message):
        exported(tmp_path / "a.png", PHOTO, **options)


def test_a_picture_is_only_ever_scaled_down_and_gpano_follows(tmp_path):
    tags = packet(left=30, top=60, width=WIDTH, height=HEIGHT, full_width=600, full_height=300)
    path, scale = tmp_path / "a.png", 100 / WIDTH
    assert np.array_equal(exported(path, PHOTO, max_side=WIDTH + 1).pixels, PHOTO)
    pixels = exported(path, PHOTO, Metadata(xmp=tags), max_side=100).pixels
    truth = Image.fromarray(PHOTO).resize((100, round(HEIGHT * scale)), Image.LANCZOS)
    assert np.abs(pixels - 1.0 * np.array(truth)).mean() < 2
    assert placement(path) == [round(n * scale) for n in (30, 60, WIDTH, HEIGHT, 600, 300)]


def test_what_is_transparent_does_not_darken_a_scaled_edge(tmp_path):
    white = np.repeat(RGBA[..., 3:] // 255 * 255, 4, axis=2)
    pixels = exported(tmp_path / "a.png", white, max_side=77).pixels
    assert pixels[pixels[..., 3] > 20][:, :3].min() > 245


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_srgb_converts_the_colours_and_says_so(tmp_path, dtype):
    picture = exported(tmp_path / "a.png", as_type(RGBA, dtype), TAGGED, srgb=True)
    srgb = ImageCms.createProfile("sRGB")
    truth = np.array(ImageCms.profileToProfile(Image.fromarray(RGBA), io.BytesIO(ICC), srgb))
    assert np.abs(truth - 1.0 * RGBA).mean() > 1.5
    assert np.abs(picture.pixels / np.iinfo(dtype).max * 255 - truth).mean() < 0.5
    assert "sRGB" in ImageCms.getProfileDescription(io.BytesIO(picture.metadata.icc))
    assert Image.open(tmp_path / "a.png").getexif().get_ifd(0x8769)[0xA001] == 1


def perceptual_profile():
    """Its only table is the perceptual one, by which red and blue change places."""
    corners = np.array(list(product([0, 1], repeat=3)))[:, ::-1]
    to_xyz = [[0.4361, 0.2225, 0.0139], [0.3851, 0.7169, 0.0971], [0.1431, 0.0606, 0.7141]]
    curves, matrix = np.tile([0, 65535], 3), (np.eye(3) * 65536).astype(">i4")
    tables = np.concatenate([curves, (corners @ to_xyz).ravel() * 32768, curves]).astype(">u2")
    tag = b"mft2\0\0\0\0\3\3\2\0" + matrix.tobytes() + b"\0\2\0\2" + tables.tobytes()
    header = struct.pack(
        ">I4x4s4s4s4s12x4s28x", 144 + len(tag), b"\2", b"scnr", b"RGB ", b"XYZ ", b"acsp"
    )
    return header + ICC[68:80] + bytes(48) + struct.pack(">I4sII", 1, b"A2B0", 144, len(tag)) + tag


def test_srgb_applies_a_profile_that_has_only_a_perceptual_table(tmp_path):
    red = np.full((8, 8, 3), (255, 0, 0), np.uint8)
    picture = exported(tmp_path / "a.png", red, Metadata(perceptual_profile()), srgb=True)
    assert picture.pixels[0, 0] == pytest.approx((0, 0, 255), abs=3)


def test_srgb_refuses_a_profile_that_it_cannot_apply(tmp_path):
    for icc in ICC[:140], perceptual_profile().replace(b"A2B0", b"none"):
        with pytest.raises(InputError, match="leave out --srgb"):
            exported(tmp_path / "a.png", PHOTO, Metadata(icc), srgb=True)


@pytest.mark.parametrize(("dtype", "opaque"), [("uint16", 65535), ("uint16", 4095), ("float32", 1)])
@pytest.mark.parametrize("side", [401, 233, 97])
def test_what_is_opaque_stays_so_when_it_is_scaled(tmp_path, dtype, opaque, side):
    pixels = np.full((372, 560, 4), opaque, dtype)
    assert (exported(tmp_path / "a.tif", pixels, max_side=side).pixels == opaque).all()
    pixels[:30] = 0
    alpha = exported(tmp_path / "a.tif", pixels, max_side=side).pixels[..., 3]
    assert alpha.max() == alpha[side // 4 :].min() == opaque


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_srgb_takes_linear_light_to_any_format(tmp_path, channels):
    light = np.ones((1, 5, channels), np.float32)
    light[0, :, : 1 if channels < 3 else 3] = np.c_[[0, 0.003, 0.216, 1, 8]]
    with pytest.raises(OutputError, match="or add --srgb"):
        exported(tmp_path / "a.png", light)
    picture = exported(tmp_path / "a.png", light, srgb=True)
    assert picture.pixels.shape == light.shape
    assert picture.pixels[0, :, 0] / 257 == pytest.approx([0, 10, 128, 255, 255], abs=0.6)
    assert "clipped" in picture.losses[0]
    assert exported(tmp_path / "a.webp", light, srgb=True).pixels.dtype == "uint8"


@pytest.mark.parametrize("suffix", [".png", ".tif", ".jpg", ".webp", ".avif", ".jxl"])
def test_strip_leaves_only_the_colour(tmp_path, suffix):
    picture = exported(tmp_path / f"a{suffix}", PHOTO, TAGGED, strip=True)
    assert (picture.metadata, picture.losses) == (Metadata(ICC), ())
    data = (tmp_path / f"a{suffix}").read_bytes()
    assert not any(trace in data for trace in ("Zoë".encode(), b"Harbour", b"xmpmeta", b"Exif"))


def test_strip_keeps_a_colour_space_that_only_the_exif_stated(tmp_path):
    tags = Image.Exif()
    tags.get_ifd(0x8769)[0xA005] = {1: "R03"}
    Image.fromarray(PHOTO).save(tmp_path / "camera.jpg", exif=tags)
    metadata = files.read(tmp_path / "camera.jpg").metadata
    picture = exported(tmp_path / "a.jpg", PHOTO, metadata, strip=True)
    profile = ImageCms.getOpenProfile(io.BytesIO(picture.metadata.icc)).profile
    assert profile.green_colorant[0] == pytest.approx((0.205, 0.626, 0.061), abs=0.002)


def test_one_command_makes_a_picture_for_the_web(tmp_path):
    files.write(source := tmp_path / "a.tif", as_type(RGBA, "uint16"), TAGGED)
    words = ["--format", "webp", "--save-quality", "80", "--max-side", "120", "--srgb", "--strip"]
    assert panocrop("run", source, *words, "--filled-mask", tmp_path / "m.png").exit_code == 0
    image = Image.open(tmp_path / "a.panocrop.webp")
    assert (image.format, image.width, dict(image.getexif())) == ("WEBP", 120, {})
    assert "xmp" not in image.info
    assert Image.open(tmp_path / "m.png").size == image.size


def test_a_batch_exports_and_a_whole_picture_is_not_merely_copied(tmp_path):
    files.write(tmp_path / "in" / "a.jpg", PHOTO, TAGGED)
    save(tmp_path / "in" / "b.png")
    batch = run_files(tmp_path / "in", tmp_path / "out", format="jpg", strip=True, **QUICK)
    assert (len(batch.done), names(tmp_path / "out")) == (2, ["a.jpg", "b.jpg"])
    assert not Image.open(tmp_path / "out" / "a.jpg").getexif()


def test_gpano_that_is_asked_for_outlasts_strip_and_follows_the_resize(tmp_path):
    files.write(tmp_path / "a.png", CIRCLE, TAGGED)
    options = {"wrap": True, "gpano": True, "strip": True, "max_side": 120, **QUICK}
    output = fill_file(tmp_path / "a.png", **options).output
    assert placement(output) == [0, 5, 120, 50, 120, 60]
    assert "Zoë".encode() not in output.read_bytes()


def test_the_history_gains_an_entry_without_the_user_s_names(tmp_path):
    first = run_file(save(tmp_path / "private.png"), **QUICK)
    hole = np.zeros((first.crop.height, first.crop.width), bool)
    hole[40:60, 40:90] = True
    output = fill_file(first.output, missing=hole, **QUICK).output
    tree = ElementTree.fromstring(Image.open(output).info["xmp"])
    events = [
        {key.removeprefix(f"{{{xmp.EVENT}}}"): value for key, value in event.items()}
        for event in tree.iterfind(".//{*}History/{*}Seq/{*}li")
    ]
    agent = {"action": "edited", "softwareAgent": f"panocrop {__version__}"}
    shares = first.crop.filled_share, hole.mean()
    assert events == [agent | {"parameters": f"{share:.1%} filled"} for share in shares]
    assert b"private" not in output.read_bytes()


def test_the_closing_message_gives_the_size_that_was_written(tmp_path):
    source, output = save(tmp_path / "a.png"), tmp_path / "b.png"
    done = panocrop("run", source, "-o", output, "--max-side", "100", "--backend", "smooth")
    assert ": {}x{},".format(*Image.open(output).size) in done.stderr


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
def test_a_scaled_picture_is_blank_where_it_is_transparent(tmp_path, dtype):
    pixels = exported(tmp_path / "a.tif", as_type(RGBA, dtype), max_side=100).pixels
    assert pixels.dtype == dtype
    assert not pixels[pixels[..., 3] == 0].any()
