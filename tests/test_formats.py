"""The formats of the `formats` extra."""

import io
import struct
import sys

import imagecodecs
import numpy as np
import OpenImageIO as oiio
import pytest
from panoramas import panorama, photograph
from PIL import Image
from specimens import HEIC
from stitches import as_type
from test_metadata import DPI, ICC, exif, packet

from panocrop import InputError, OutputError, files, fill_file, run_file
from panocrop.files import Export, Metadata, reading
from panocrop.files.metadata import colour
from panocrop.files.metadata.colour import PRIMARIES, Colour

QUICK = {"backend": "smooth", "effort": "fast"}
RGBA, PHOTO = panorama(), photograph(8)
RGBA[RGBA[..., 3] < 255] = 0
LIGHT = (as_type(RGBA, "float32") * [8, 8, 8, 1]).astype(np.float16)


def exr(path, pixels, **fields):
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], "half")
    for name, value in fields.items():
        setattr(spec, name, value)
    writer = oiio.ImageOutput.create("exr")
    assert all([writer.open(str(path), spec), writer.write_image(pixels), writer.close()])
    return path


@pytest.mark.parametrize("channels", [[0], [0, 3], [0, 1, 2], [0, 1, 2, 3]])
@pytest.mark.parametrize(
    ("suffix", "dtype"),
    [(".exr", "float32"), (".jxl", "uint8"), (".jxl", "uint16"), (".jxl", "float32")],
)
def test_depth_and_channels_are_kept_exactly(tmp_path, suffix, dtype, channels):
    pixels, path = as_type(RGBA[..., channels], dtype), tmp_path / f"a{suffix}"
    notes = files.write(path, pixels, Metadata(xmp=packet()))
    if (suffix, channels) == (".jxl", [0, 3]):
        assert "stored as RGB" in notes[0]
        pixels = pixels[..., [0, 0, 0, 1]]
    again = files.read(path)
    assert again.pixels.dtype == dtype == reading.inspect(path).layout.dtype
    assert np.array_equal(again.pixels, pixels)
    assert "全景".encode() in again.metadata.xmp
    if suffix == ".jxl":
        assert np.array_equal(np.atleast_3d(imagecodecs.jpegxl_decode(path.read_bytes())), pixels)


def test_an_exr_of_halves_stays_one_with_its_known_pixels(tmp_path):
    result = run_file(exr(tmp_path / "a.exr", LIGHT), **QUICK)
    written = oiio.ImageBuf(str(result.output)).get_pixels("half")
    inside = result.conservative
    rows, columns = inside.y - result.crop.y, inside.x - result.crop.x
    part = written[rows:, columns:][: inside.height, : inside.width]
    assert np.array_equal(part, LIGHT[inside.slices])
    assert (str(oiio.ImageBuf(str(result.output)).nativespec().format), result.notes) == (
        "half",
        (),
    )


def test_an_exr_has_premultiplied_alpha_and_its_colours_and_no_date_of_writing(tmp_path):
    straight, stated = np.full((4, 4, 4), 0.5, np.float32), Colour(PRIMARIES[9], gamma=1.0)
    files.write(path := tmp_path / "a.exr", straight, Metadata(colour=stated))
    reader = oiio.ImageInput.open(str(path))
    assert list(reader.read_image()[0, 0]) == [0.25, 0.25, 0.25, 0.5]
    assert reader.spec().getattribute("chromaticities")[:2] == pytest.approx((0.708, 0.292))
    assert not reader.spec().get_string_attribute("DateTime")
    picture = files.read(path)
    assert np.array_equal(picture.pixels, straight)
    assert picture.metadata.colour.chromaticities == pytest.approx(stated.chromaticities)


def test_an_exr_s_data_window_lies_in_its_display_window(tmp_path):
    data = as_type(PHOTO, "float32").astype(np.float16)
    height, width, _ = data.shape
    path = exr(
        tmp_path / "a.exr",
        data,
        x=-5,
        y=13,
        full_y=10,
        full_width=width - 9,
        full_height=height + 7,
    )
    pixels = files.read(path).pixels
    assert np.array_equal(pixels[3:-4, :, :3], data[:, 5:-4])
    assert list(pixels[:, 0, 3]) == [0] * 3 + [1] * height + [0] * 4
    filled = files.read(fill_file(path, **QUICK).output).pixels
    assert filled.shape == (height + 7, width - 9, 3)
    assert filled[0].mean() > 0.1


def test_jpeg_xl_keeps_its_profile_and_tags(tmp_path):
    assert files.write(tmp_path / "a.jxl", PHOTO, Metadata(ICC, exif(), resolution=DPI)) == ()
    metadata = files.read(tmp_path / "a.jxl").metadata
    assert (metadata.icc, metadata.resolution) == (ICC, DPI)
    assert "Zoë".encode() in metadata.exif


def test_a_repacked_jpeg_is_read_upright_with_its_compressed_tags(tmp_path):
    tags = Image.Exif()
    tags[274], tags[315] = 6, "Ansel"
    Image.fromarray(np.rot90(PHOTO)).save(jpeg := io.BytesIO(), "JPEG", quality=95, exif=tags)
    (path := tmp_path / "a.jxl").write_bytes(imagecodecs.jpegxl_encode_jpeg(jpeg.getvalue()))
    picture, layout = files.read(path), reading.inspect(path).layout
    assert np.abs(picture.pixels - 1.0 * PHOTO).mean() < 5
    assert (layout.height, layout.width) == PHOTO.shape[:2]
    assert b"Ansel" in picture.metadata.exif


def test_a_jpeg_xl_of_a_few_bytes_is_read():
    white = np.full((8, 8, 1), 255, np.uint8)
    assert np.array_equal(files.read(imagecodecs.jpegxl_encode(white, lossless=True)).pixels, white)


def test_a_huge_jpeg_xl_is_refused_from_its_header(tmp_path):
    size = 0b110 | 199_999 << 3 | 7 << 33  # A side of 30 bits, and a ratio of 2:1.
    with pytest.raises(InputError, match="400000x200000"):
        files.read(b"\xff\x0a" + struct.pack("<Q", size))


def test_heic_is_read_upright_with_its_alpha_colours_and_tags(tmp_path):
    pytest.importorskip("pi_heif")
    picture, truth = files.read(HEIC), panorama(20)
    assert np.abs(picture.pixels - 1.0 * truth)[truth[..., 3] == 255].mean() < 5
    assert np.mean((picture.pixels[..., 3] > 127) == (truth[..., 3] > 127)) > 0.99
    assert picture.metadata.colour.cicp == (12, 13)
    written = Image.open(run_file(HEIC, tmp_path, **QUICK).output)
    assert (written.format, written.getexif()[315]) == ("PNG", "Ansel")
    assert written.getexif().get(274, 1) == 1
    assert written.width > written.height


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
@pytest.mark.parametrize("channels", [3, 4])
def test_lossy_jpeg_xl_with_a_profile_keeps_its_shadows(tmp_path, dtype, channels):
    levels = np.arange(64).repeat(8)
    ramp = np.dstack([np.tile(levels, (64, 1))] * 3 + [np.full((64, 512), 255)])[..., :channels]
    rough = colour.light(colour.SRGB_CURVE, np.linspace(0, 1, 1024)) ** 1.02  # No known curve.
    srgb = PRIMARIES[colour.BT709]
    icc = imagecodecs.cms_profile(
        "rgb", whitepoint=srgb[:2], primaries=srgb[2:], transferfunction=rough
    )
    files.write(
        tmp_path / "a.jxl", as_type(ramp, dtype), Metadata(icc), export=Export(save_quality=98)
    )
    picture, full = files.read(tmp_path / "a.jxl"), np.iinfo(dtype).max
    assert (picture.pixels.dtype, picture.metadata.icc) == (dtype, colour.srgb())
    assert picture.pixels[32, :, 1] * (255 / full) == pytest.approx(levels * 0.965, abs=1.7)
    assert (picture.pixels[..., 3:] == full).all()
    assert [note.kind for note in picture.losses] == ["read_as_srgb"]


def test_latin_1_text_in_an_exr_is_read_and_written(tmp_path):
    files.write(path := tmp_path / "a.exr", LIGHT, Metadata(exif=exif()))
    path.write_bytes(path.read_bytes().replace("Zoë".encode(), "Zoë!".encode("latin-1")))
    picture = files.read(path)
    files.write(tmp_path / "b.exr", picture, picture.metadata)
    assert oiio.ImageBuf(str(tmp_path / "b.exr")).spec()["Artist"] == "Zoë!"


def test_an_exr_s_other_attributes_are_named(tmp_path):
    image = oiio.ImageBuf(LIGHT)
    image.specmod()["longitude"] = 4.8
    image.write(str(tmp_path / "a.exr"))
    (note,) = files.read(tmp_path / "a.exr").losses
    assert note.endswith(": longitude")


def bmp(width, height, bits, compression, palette, data, profile=b""):
    """With the header of the fifth version."""
    start = 14 + 124 + len(palette)
    header = struct.pack(
        "<IiiHHII8xI20x", 124, width, height, 1, bits, compression, 0, len(palette) // 4
    )
    header += struct.pack(
        "<4s52xII4x", b"DEBM" if profile else b"BGRs", start - 14 + len(data), len(profile)
    )
    return b"BM" + struct.pack("<I4xI", 0, start) + header + palette + data + profile


def test_a_bmp_s_runs_may_cover_its_padding_and_its_profile_is_read():
    runs = b"\2\0\2\1\0\0" * 2 + b"\0\1"
    picture = files.read(bmp(3, 2, 8, 1, b"\3\2\1\0\6\5\4\0", runs, ICC))
    assert picture.pixels.tolist() == [[[1, 2, 3], [1, 2, 3], [4, 5, 6]]] * 2
    assert picture.metadata.icc == ICC


def test_bmp_and_radiance_are_read(tmp_path):
    for pixels in PHOTO, RGBA, np.dstack([PHOTO, 0 * PHOTO[..., 0]]):
        Image.fromarray(pixels).save(tmp_path / "a.bmp")
        truth = RGBA if pixels is RGBA else PHOTO
        assert np.array_equal(files.read(tmp_path / "a.bmp").pixels, truth)
    light = LIGHT[..., :3].astype(np.float32)
    (tmp_path / "a.hdr").write_bytes(imagecodecs.rgbe_encode(light))
    assert np.abs(files.read(tmp_path / "a.hdr").pixels - light).max() < 0.07
    assert run_file(tmp_path / "a.hdr", **QUICK).output.name == "a.panocrop.tif"


@pytest.mark.parametrize("suffix", [".exr", ".jxl", ".heic", ".bmp", ".hdr"])
def test_a_truncated_file_is_refused_in_one_line(tmp_path, suffix):
    path = HEIC if suffix == ".heic" else tmp_path / f"a{suffix}"
    if path == HEIC:
        pytest.importorskip("pi_heif")
    else:
        oiio.ImageBuf(PHOTO).write(str(path))
    data = path.read_bytes()
    with pytest.raises(InputError, match=r"^[^\n]*damaged or truncated[^\n]*$"):
        files.read(data[: len(data) * 2 // 3])


@pytest.mark.skipif(sys.platform != "linux", reason="others demand Unicode names")
def test_a_name_need_not_be_utf8(tmp_path):
    files.write(path := tmp_path / "caf\udce9" / "a.jxl", PHOTO)
    assert np.array_equal(files.read(path).pixels, PHOTO)


def test_without_the_extra_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    monkeypatch.setitem(sys.modules, "OpenImageIO", None)
    with pytest.raises(InputError, match=r"HEIC needs .* pip install '.\[formats\]'"):
        files.read(HEIC)
    with pytest.raises(OutputError, match=r"panocrop\[formats\]"):
        files.write(tmp_path / "a.jxl", PHOTO)
