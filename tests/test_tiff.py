"""TIFFs of every kind, what they say of their own gap, and their place on the map."""

import imagecodecs
import numpy as np
import pytest
import tifffile
from panoramas import panorama, photograph
from PIL import Image

from panocrop import InputError, files, fill_file, run_file

QUICK = {"backend": "smooth", "effort": "fast"}
RGBA, PHOTO = panorama(), photograph(8)
KNOWN = RGBA[..., 3] == 255
RGBA[~KNOWN] = 0
GREY = PHOTO[..., 1]


@pytest.fixture
def tiff(tmp_path):
    def write(pixels, **options):
        colour = "rgb" if pixels.ndim == 3 and min(pixels.shape) >= 3 else "minisblack"
        tifffile.imwrite(tmp_path / "a.tif", pixels, **{"photometric": colour} | options)
        return tmp_path / "a.tif"

    return write


@pytest.mark.parametrize("compression", ["zstd", "lzma", "lerc", "packbits", "lzw"])
@pytest.mark.parametrize("layout", [{"tile": (32, 48)}, {"rowsperstrip": 7}])
def test_every_compression_is_read(tiff, compression, layout):
    assert np.array_equal(files.read(tiff(PHOTO, compression=compression, **layout)).pixels, PHOTO)


def test_an_alpha_that_lerc_stores_as_a_mask_is_read(tmp_path):
    data = imagecodecs.tiff_encode(RGBA, compression="lerc", photometric="rgb", extrasample=2)
    (tmp_path / "a.tif").write_bytes(data)
    assert np.array_equal(files.read(tmp_path / "a.tif").pixels, RGBA)


def test_planar_half_floats_are_read(tiff):
    half = (RGBA / 255).astype(np.float16)
    path = tiff(np.moveaxis(half, -1, 0), planarconfig="separate", extrasamples=[2], tile=(32, 32))
    assert np.array_equal(files.read(path).pixels, half)


def test_twelve_bits_fill_the_range_of_sixteen(tmp_path, tiff):
    samples = GREY[:, :100].astype(np.uint16) * 16 + 15
    samples[0, :2] = 0, 4095
    pixels = files.read(tiff(samples, bitspersample=12)).pixels[..., 0]
    assert np.array_equal(pixels >> 4, samples)
    assert list(pixels[0, :2]) == [0, 65535]


def test_palettes_bits_and_inverted_grey_are_read_as_they_show(tiff):
    ramp = np.arange(256, dtype=np.uint16)
    palette = tiff(GREY, photometric="palette", colormap=np.stack([ramp, 255 - ramp, ramp]) * 257)
    assert np.array_equal(files.read(palette).pixels, np.dstack([GREY, 255 - GREY, GREY]))
    assert np.array_equal(files.read(tiff(GREY, photometric="miniswhite")).pixels[..., 0], ~GREY)
    assert np.array_equal(files.read(tiff(KNOWN)).pixels[..., 0], KNOWN * 255)


def test_ycbcr_is_read_as_rgb(tiff):
    neutral = np.dstack([GREY, *np.full((2, *GREY.shape), 128, np.uint8)])
    pixels = files.read(tiff(neutral, photometric="ycbcr", subsampling=(1, 1))).pixels
    assert np.array_equal(pixels, np.dstack([GREY] * 3))
    pixels = files.read(tiff(PHOTO, compression="jpeg", tile=(64, 64))).pixels
    assert np.abs(pixels - 1.0 * PHOTO).mean() < 6


def test_an_unknown_compression_is_not_called_damage_and_a_broken_tile_is(tiff):
    with tifffile.TiffFile(path := tiff(PHOTO), mode="r+") as file:
        file.pages.first.tags["Compression"].overwrite(34661)
    with pytest.raises(InputError, match="cannot read TIFF compression JBIG"):
        files.read(path)
    data = bytearray(tiff(PHOTO, compression="zlib", tile=(32, 32)).read_bytes())
    data[-2000:-1900] = bytes(100)
    path.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        files.read(path)


def test_a_mask_page_marks_the_gap_whatever_lies_under_it(tiff):
    path = tiff(np.where(KNOWN[..., None], RGBA[..., :3], RGBA[::-1, ::-1, :3]))
    tifffile.imwrite(path, KNOWN, photometric="mask", subfiletype=4, append=True)
    assert np.array_equal(files.read(path).pixels[..., 3] == 255, KNOWN)
    result = run_file(path, **QUICK)
    assert result.missing_share >= 1 - KNOWN.mean()
    assert (tifffile.imread(result.output).shape[2], result.notes) == (3, ())


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("uint8", "77"), ("float32", "-3.4028234663852886e+38"), ("float32", "nan")],
)
@pytest.mark.parametrize("planar", [False, True])
def test_a_declared_value_marks_the_gap_where_every_channel_has_it(tiff, dtype, value, planar):
    pixels = RGBA[..., :3].astype(dtype) // 2 * 2
    pixels[~KNOWN] = float(value)
    pixels[60, 100:110, 0] = 77
    path = tiff(
        np.moveaxis(pixels, -1, 0) if planar else pixels,
        planarconfig="separate" if planar else "contig",
        extratags=[(42113, "s", 0, value)],
    )
    assert np.array_equal(files.read(path).pixels[..., 3] > 0, KNOWN)
    filled = tifffile.imread(fill_file(path, **QUICK).output)
    assert filled.shape == pixels.shape
    assert filled.min() >= 0


def test_an_unspecified_channel_is_alpha_only_where_it_hides_a_blank(tiff):
    assert np.array_equal(files.read(tiff(RGBA, extrasamples=[0])).pixels, RGBA)
    selection = np.zeros_like(GREY)
    selection[10:70, 30:200] = 255
    for channel in selection, GREY, 0 * GREY:
        picture = files.read(tiff(np.dstack([PHOTO, channel]), extrasamples=[0]))
        assert np.array_equal(picture.pixels, PHOTO)
        assert "not alpha" in picture.losses[0]


def test_selections_after_the_alpha_are_left_out(tiff):
    path = tiff(np.dstack([RGBA, RGBA[..., 0]]), extrasamples=[2, 0], planarconfig="contig")
    assert np.array_equal(files.read(path).pixels, RGBA)


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("colours", [1, 3])
def test_the_declared_alpha_is_found_among_other_bands(tiff, planar, colours):
    bands = np.dstack([RGBA[..., :colours], RGBA[::-1, :, 0], RGBA[..., 3]])
    path = tiff(
        np.moveaxis(bands, -1, 0) if planar else bands,
        photometric="rgb" if colours == 3 else "minisblack",
        planarconfig="separate" if planar else "contig",
        extrasamples=[0, 2],
    )
    picture = files.read(path)
    assert np.array_equal(picture.pixels, RGBA[..., [*range(colours), 3]])
    assert "not alpha" in picture.losses[0]


@pytest.mark.parametrize("layout", [{"rowsperstrip": 16}, {"tile": (32, 32)}])
def test_planar_jpeg_is_read(layout):
    options = {"compression": "jpeg", "planarconfig": "separate", "photometric": "rgb", **layout}
    data = imagecodecs.tiff_encode(np.moveaxis(PHOTO, -1, 0).copy(), **options)
    assert np.abs(files.read(data).pixels - 1.0 * PHOTO).mean() < 3


@pytest.mark.parametrize("compression", [None, "jpeg"])
def test_planar_ycbcr_is_read_as_rgb(tiff, compression):
    planes = np.moveaxis(np.array(Image.fromarray(PHOTO).convert("YCbCr")), -1, 0)
    options = {"planarconfig": "separate", "compression": compression}
    path = tiff(planes, photometric="ycbcr", subsampling=(1, 1), **options)
    assert np.abs(files.read(path).pixels - 1.0 * PHOTO).mean() < 3


def test_what_libtiff_decodes_is_turned_once(tiff):
    neutral = np.dstack([GREY, *np.full((2, *GREY.shape), 128, np.uint8)])
    path = tiff(neutral, photometric="ycbcr", subsampling=(1, 1), extratags=[(274, "H", 1, 3)])
    assert np.array_equal(files.read(path).pixels[..., 0], GREY[::-1, ::-1])


@pytest.mark.parametrize("kind", [{"ome": True}, {"imagej": True}, {"metadata": None}])
def test_channels_on_several_pages_are_refused(tiff, kind):
    with pytest.raises(InputError, match="pages are channels"):
        files.read(tiff(np.moveaxis(PHOTO, -1, 0), photometric="minisblack", **kind))


@pytest.mark.parametrize(
    ("layer", "tags"),
    [(PHOTO, [(286, "2I", 1, (3, 2))]), (PHOTO[::2, ::2], [(287, "2I", 1, (3, 2))]), (RGBA, [])],
)
def test_layers_on_several_pages_are_refused(tiff, layer, tags):
    tifffile.imwrite(path := tiff(PHOTO), layer, photometric="rgb", extratags=tags, append=True)
    with pytest.raises(InputError, match="pages are layers"):
        files.read(path)


@pytest.mark.parametrize("later", [RGBA[::4, ::4], PHOTO])
def test_of_pages_that_are_pictures_the_first_is_used_with_a_note(tiff, later):
    tifffile.imwrite(path := tiff(RGBA), later, photometric="rgb", append=True)
    picture = files.read(path)
    assert np.array_equal(picture.pixels, RGBA)
    assert "first of the file's 2" in picture.losses[0]


PLACEMENTS = {
    "scale": [(33550, "d", 3, (0.5, 0.25, 0)), (33922, "d", 6, (0, 0, 0, 1000, 2000, 0))],
    "matrix": [(34264, "d", 16, (0.5, 0, 0, 1000, 0, -0.25, 0, 2000, *[0] * 7, 1))],
}
KEYS = [(34735, "H", 8, (1, 1, 0, 1, 1026, 34737, 4, 0)), (34737, "s", 0, "UTM|")]


@pytest.mark.parametrize("way", PLACEMENTS)
def test_the_place_on_the_map_follows_the_crop(tmp_path, tiff, way):
    path = tiff(RGBA, extrasamples=[2], extratags=PLACEMENTS[way] + KEYS, byteorder=">")
    result = run_file(path, min_quality=1, **QUICK)
    with tifffile.TiffFile(result.output) as file:
        tags = file.geotiff_metadata
    corner = (
        tags["ModelTiepoint"][3:5]
        if way == "scale"
        else np.ravel(tags["ModelTransformation"])[3:8:4]
    )
    assert min(result.crop.x, result.crop.y) > 0
    assert list(corner) == [1000 + 0.5 * result.crop.x, 2000 - 0.25 * result.crop.y]
    assert (tags["GTCitationGeoKey"], result.notes) == ("UTM", ())
    (note,) = run_file(path, tmp_path / "b.png", **QUICK).notes
    assert "GeoTIFF tags could not be kept in PNG" in note
    turned = run_file(path, tmp_path / "c.tif", rotate=3, **QUICK)
    with tifffile.TiffFile(turned.output) as file:
        assert file.geotiff_metadata is None
    assert any("GeoTIFF tags would be false" in note for note in turned.notes)
