"""What a file says about its picture comes through, and follows the crop."""

import io
import struct
from contextlib import suppress

import numpy as np
import pytest
import pyvips
import tifftools
from PIL import Image
from stitches import HEIGHT, RGBA, SCENE, WIDTH, bordered, chunk, opened, save

import panocrop
from panocrop import InputError, OptionError, files, fill_file, run_file
from panocrop.files import Metadata
from panocrop.files.metadata import Text, gpano, xmp
from panocrop.files.metadata.resolution import Resolution, Unit

SUFFIXES = [".png", ".tif", ".jpg", ".webp", ".avif"]
QUICK = {"backend": "smooth", "effort": "fast"}
TRIALS = 30

CIRCLE = RGBA[:100].copy()
CIRCLE[60:70, :, :3], CIRCLE[60:70, :, 3] = SCENE[60:70], 255

DUBLIN_CORE = "http://purl.org/dc/elements/1.1/"
ICC = pyvips.Operation.call("profile_load", "p3")
DPI = Resolution(300, 300)
IPTC = b"\x1c\x02\x05\x00\x07Harbour"
ARTIST, EXIF_IFD, GPS_IFD, LENS, EXIF_WIDTH, EXIF_HEIGHT = 315, 34665, 34853, 42036, 40962, 40963


def exif():
    def text(value):
        return {"datatype": 2, "data": value}

    def directory(tags):
        return {"datatype": 4, "ifds": [[{"tags": tags}]]}

    tags = {
        ARTIST: text("Zoë"),
        EXIF_IFD: directory({LENS: text("24mm"), EXIF_WIDTH: {"datatype": 3, "data": [9]}}),
        GPS_IFD: directory({1: text("N")}),
    }
    tifftools.write_tiff([{"tags": tags}], block := io.BytesIO())
    return block.getvalue()


def exif_tags(path):
    block = path.read_bytes() if path.suffix == ".tif" else opened(path).get("exif-data")
    tags = tifftools.read_tiff(io.BytesIO(block.removeprefix(b"Exif\0\0")))["ifds"][0]["tags"]
    for pointer in EXIF_IFD, GPS_IFD:
        tags |= tags.get(pointer, {"ifds": [[{"tags": {}}]]})["ifds"][0][0]["tags"]
    return {tag: value["data"] for tag, value in tags.items()}


def packet(*, attributes=False, prefix="GPano", **values):
    """XMP with a title and these Photo Sphere tags."""
    tags = {f"{prefix}:{gpano.TAGS.get(name, name)}": value for name, value in values.items()}
    inside = "".join(f"\n {tag}='{value}'" for tag, value in tags.items()) if attributes else ""
    after = "" if attributes else "".join(f"<{tag}>{value}</{tag}>" for tag, value in tags.items())
    description = (
        f'<rdf:Description xmlns:{prefix}="{gpano.NAMESPACE}" xmlns:dc="{DUBLIN_CORE}"{inside}>'
        f"{after}<dc:title>Café 全景</dc:title></rdf:Description></rdf:RDF>"
    )
    return xmp.EMPTY.replace(b"</rdf:RDF>", description.encode())


def placement(path):
    tags = files.read(path).metadata.xmp
    return [int(xmp.get(tags, gpano.NAMESPACE, tag)) for tag in gpano.TAGS.values()]


@pytest.mark.parametrize("first", SUFFIXES)
@pytest.mark.parametrize("second", SUFFIXES)
def test_metadata_goes_from_every_format_to_every_other(tmp_path, first, second):
    a, b = tmp_path / f"a{first}", tmp_path / f"b{second}"
    notes = files.write(a, SCENE[:32, :48], Metadata(ICC, exif(), packet(), IPTC, resolution=DPI))
    picture = files.read(a)
    notes += files.write(b, picture.pixels[:20, :30], picture.metadata)

    assert opened(b).get("icc-profile-data") == ICC
    assert xmp.get(opened(b).get("xmp-data"), DUBLIN_CORE, "title") == "Café 全景"
    tags = exif_tags(b)
    assert [tags[tag] for tag in (ARTIST, LENS, 1)] == ["Zoë", "24mm", "N"]
    assert (tags[EXIF_WIDTH], tags[EXIF_HEIGHT]) == ([30], [20])
    metadata = files.read(b).metadata
    assert metadata.resolution == DPI
    if {first, second} & {".webp", ".avif"}:
        assert ["IPTC could not be kept" in note for note in notes] == [True]
    else:
        assert (metadata.iptc, notes) == (IPTC, ())


def test_iptc_that_a_tiff_counts_in_words_is_read_whole(tmp_path):
    info = tifftools.read_tiff(path := save(tmp_path / "a.tif"))
    info["ifds"][0]["tags"][33723] = {"datatype": 4, "data": struct.unpack("=3I", IPTC)}
    tifftools.write_tiff(info, path, allowExisting=True)
    assert files.read(path).metadata.iptc == IPTC


def test_the_resolution_turns_with_the_picture(tmp_path):
    path = save(tmp_path / "a.tif", fields={"orientation": 6}, xres=10, yres=20)
    assert files.read(path).metadata.resolution[:2] == pytest.approx((508, 254))


def test_a_jpeg_s_own_resolution_is_carried_without_exif(tmp_path):
    Image.fromarray(SCENE).save(tmp_path / "a.jpg", dpi=(300, 150))
    picture = files.read(tmp_path / "a.jpg")
    files.write(tmp_path / "b.jpg", picture, picture.metadata)
    assert Image.open(tmp_path / "b.jpg").info["jfif_density"] == (300, 150)


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".jxl", ".exr"])
def test_a_pixel_ratio_stays_a_ratio(tmp_path, suffix):
    source = save(tmp_path / "a.png", SCENE, keep="none").read_bytes()
    start = source.index(b"pHYs") - 4
    ratio = chunk(b"pHYs", struct.pack(">IIB", 72, 36, 0))
    picture = files.read(source[:start] + ratio + source[start + len(ratio) :])
    pixels = np.float32(picture) if suffix == ".exr" else picture
    assert files.write(tmp_path / f"b{suffix}", pixels, picture.metadata) == ()
    across, down, unit = files.read(tmp_path / f"b{suffix}").metadata.resolution
    assert (across / down, unit) == (2, Unit.NONE)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_utf_8_of_exif_3_is_carried(tmp_path, suffix):
    block = exif().replace(struct.pack("=HH", ARTIST, 2), struct.pack("=HH", ARTIST, 129))
    assert block != exif()
    assert files.write(tmp_path / f"a{suffix}", SCENE, Metadata(exif=block)) == ()
    assert exif_tags(tmp_path / f"a{suffix}")[ARTIST] == "Zoë"


def test_png_text_and_colour_chunks_are_copied_from_wherever_they_stand(tmp_path):
    early = [chunk(b"tEXt", b"Author\0Zo\xeb"), chunk(b"gAMA", struct.pack(">I", 100_000))]
    late = chunk(b"iTXt", b"Title\0\0\0ja\0\0" + "東京".encode())
    data = save(tmp_path / "a.png").read_bytes()
    (tmp_path / "a.png").write_bytes(data[:33] + b"".join(early) + data[33:-12] + late + data[-12:])
    assert fill_file(tmp_path / "a.png", tmp_path / "b.png", **QUICK).notes == ()
    assert all(part in (tmp_path / "b.png").read_bytes() for part in [*early, late])
    (note,) = fill_file(tmp_path / "a.png", tmp_path / "b.tif", **QUICK).notes
    assert "text could not be kept" in note


def test_the_thumbnail_of_the_old_picture_is_left_out(tmp_path):
    thumbnail = save(tmp_path / "small.jpg", SCENE[:16, :16], keep="none").read_bytes()
    path = save(tmp_path / "a.jpg", bordered(0), fields={"jpeg-thumbnail-data": thumbnail})
    assert thumbnail in path.read_bytes()
    assert thumbnail not in run_file(path, **QUICK).output.read_bytes()


def test_sizes_and_orientation_in_xmp_follow(tmp_path):
    tags = xmp.extended(None, "tiff", xmp.TIFF, {"Orientation": 6, "ImageWidth": 1})
    files.write(tmp_path / "a.png", SCENE, Metadata(xmp=tags))
    tags = opened(tmp_path / "a.png").get("xmp-data")
    assert b"<tiff:Orientation>1<" in tags
    assert b"<tiff:ImageWidth>240<" in tags


def test_xmp_that_is_too_long_for_jpeg_loses_its_padding_or_is_reported(tmp_path):
    padded = packet().replace(b"<?xpacket end", b" " * 70_000 + b"<?xpacket end")
    assert files.write(tmp_path / "a.jpg", SCENE, Metadata(xmp=padded)) == ()
    assert "全景".encode() in opened(tmp_path / "a.jpg").get("xmp-data")
    (note,) = files.write(tmp_path / "b.jpg", SCENE, Metadata(xmp=packet(Note="word " * 14_000)))
    assert "XMP could not be kept in JPEG" in note


def test_a_tiff_whose_exif_points_at_itself_is_still_read(tmp_path):
    files.write(tmp_path / "a.tif", RGBA, Metadata(exif=exif()))
    pointer = tifftools.read_tiff(tmp_path / "a.tif")["ifds"][0]["tags"][GPS_IFD]["ifds"][0][0]
    with (tmp_path / "a.tif").open("r+b") as file:
        file.seek(pointer["offset"] + 2 + 12 * pointer["tagcount"])
        file.write(struct.pack("=I", pointer["offset"]))
    assert exif_tags(run_file(tmp_path / "a.tif", **QUICK).output)[ARTIST] == "Zoë"


@pytest.mark.parametrize("scale", [1, 4])
@pytest.mark.parametrize("style", [{}, {"attributes": True, "prefix": "ns1"}])
def test_gpano_follows_the_crop_even_after_a_resize(tmp_path, scale, style):
    sizes = zip(gpano.TAGS, (-30, 200, WIDTH, HEIGHT, 1000, 500), strict=True)
    tags = {name: value * scale for name, value in sizes}
    tags |= {"LargestValidInteriorRectTop": 9, "PoseHeadingDegrees": 12.5}
    files.write(tmp_path / "a.png", RGBA, Metadata(xmp=packet(**style, **tags)))
    result = run_file(tmp_path / "a.png", min_quality=1, **QUICK)
    crop = result.crop
    assert min(crop.x, crop.y) > 0
    assert placement(result.output) == [
        crop.x - 30,
        crop.y + 200,
        crop.width,
        crop.height,
        1000,
        500,
    ]
    written = opened(result.output).get("xmp-data")
    assert b"12.5" in written
    assert b"LargestValid" not in written


def test_gpano_that_does_not_fit_is_left_and_reported(tmp_path):
    tags = packet(left=0, top=0, width=WIDTH, height=50, full_width=WIDTH, full_height=120)
    files.write(tmp_path / "a.png", RGBA, Metadata(xmp=tags))
    result = run_file(tmp_path / "a.png", **QUICK)
    assert "GPano tags do not fit" in result.notes[-1]
    assert placement(result.output) == [0, 0, WIDTH, 50, WIDTH, 120]


def test_tags_that_span_the_circle_keep_the_whole_width(tmp_path):
    tags = packet(left=0, top=10, width=WIDTH, height=100, full_width=WIDTH, full_height=120)
    files.write(tmp_path / "a.png", CIRCLE, Metadata(xmp=tags))
    options = {"min_quality": 1, "overwrite": True, **QUICK}
    assert run_file(tmp_path / "a.png", **options).crop.width == WIDTH
    assert run_file(tmp_path / "a.png", wrap=False, **options).crop.width < WIDTH


@pytest.mark.parametrize("projection", ["equirectangular", "cylindrical"])
def test_tags_tell_a_sphere_from_a_cylinder(tmp_path, projection):
    sizes = dict(zip(gpano.TAGS, (0, 0, WIDTH, HEIGHT, WIDTH, HEIGHT), strict=True))
    files.write(tmp_path / "a.png", RGBA, Metadata(xmp=packet(ProjectionType=projection, **sizes)))
    filled = files.read(fill_file(tmp_path / "a.png", **QUICK).output).pixels
    for sphere in True, False:
        same = (filled == panocrop.fill(RGBA, wrap=True, sphere=sphere, **QUICK)).all()
        assert same == (sphere == (projection == "equirectangular"))


@pytest.mark.parametrize("before", [None, packet()])
def test_gpano_is_written_on_request_for_a_full_circle(tmp_path, before):
    files.write(tmp_path / "a.png", CIRCLE, Metadata(xmp=before))
    with pytest.raises(OptionError, match="add --wrap"):
        run_file(tmp_path / "a.png", gpano=True)
    result = run_file(tmp_path / "a.png", tmp_path / "b.jpg", wrap=True, gpano=True, **QUICK)
    assert placement(result.output) == [
        0,
        10 + result.crop.y,
        WIDTH,
        result.crop.height,
        WIDTH,
        120,
    ]
    written = opened(result.output).get("xmp-data")
    assert b"ProjectionType>equirectangular<" in written
    assert ("全景".encode() in written) == bool(before)


@pytest.mark.parametrize("more", [{}, {"full_width": 4 * WIDTH, "full_height": 4 * HEIGHT}])
def test_two_to_one_with_the_projection_tag_is_a_whole_sphere(tmp_path, more):
    tags = packet(ProjectionType="equirectangular", **more)
    files.write(path := tmp_path / "a.png", RGBA, Metadata(xmp=tags))
    filled = files.read(fill_file(path, **QUICK).output).pixels
    assert np.array_equal(filled, panocrop.fill(RGBA, wrap=True, sphere=True, **QUICK))
    band = run_file(path, tmp_path / "b.png", crop=(0, 20, WIDTH, 70), **QUICK).output
    assert placement(band) == [0, 20, WIDTH, 70, WIDTH, HEIGHT]


@pytest.mark.parametrize("options", [{}, {"horizon": 50}, {"strip": True}])
@pytest.mark.parametrize("place", ["EXIF", "comment", "tag"])
def test_a_cylinder_is_never_tagged_equirectangular(tmp_path, place, options):
    words, tags = b"Projection: Cylindrical (1)\nFOV: 360 x 100\nEv: 0", Image.Exif()
    tags.get_ifd(EXIF_IFD)[0x9286] = b"ASCII\0\0\0" + words
    metadata = {
        "EXIF": Metadata(exif=tags.tobytes()[6:]),
        "comment": Metadata(comments=(Text.comment(words),)),
        "tag": Metadata(xmp=packet(ProjectionType="cylindrical")),
    }
    files.write(tmp_path / "a.png", CIRCLE, metadata[place])
    result = run_file(tmp_path / "a.png", wrap=True, gpano=True, **options, **QUICK)
    assert b"equirectangular" not in result.output.read_bytes()
    assert any("the panorama is cylindrical" in note for note in result.notes)


def test_xmp_is_read_as_xml():
    tags = packet(width="2&#52;0").replace(b"<GPano:", b"<!-- GPano:Note='1' --><GPano:", 1)
    assert xmp.get(tags, gpano.NAMESPACE, gpano.TAGS["width"]) == "240"
    assert xmp.get(tags, gpano.NAMESPACE, "Note") is None


def test_xmp_cannot_bring_in_a_file_or_blow_up(tmp_path):
    (tmp_path / "private").write_text("private")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(9))
    for entities in (
        f'<!ENTITY e0 SYSTEM "{(tmp_path / "private").as_uri()}">',
        f'{laughs}<!ENTITY e9 "ha">',
    ):
        doctype = f"<!DOCTYPE x [{entities}]><x:xmpmeta".encode()
        tags = packet(Note="&e0;", width=240).replace(b"<x:xmpmeta", doctype)
        assert not gpano.has_tags(tags)
        assert b"private" not in xmp.extended(tags, "tiff", xmp.TIFF, {"Orientation": 1})


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_random_damage_gives_a_picture_or_a_clear_error(tmp_path, suffix):
    source, random = tmp_path / f"a{suffix}", np.random.default_rng(0)
    files.write(source, SCENE[:8, :8], Metadata(ICC, exif(), packet(), IPTC, resolution=DPI))
    sound, read = np.fromfile(source, np.uint8), 0
    for trial in range(TRIALS):
        damaged = sound.copy()
        damaged[random.integers(len(sound), size=3)] = random.choice([0, 1, 2, 5, 12, 255], 3)
        damaged.tofile(source)
        with suppress(InputError):
            picture = files.read(source, max_pixels=10_000)
            output = tmp_path / f"{trial}{('.tif', '.png', '.jpg')[trial % 3]}"
            files.write(output, picture.pixels[..., :1], picture.metadata)
            read += 1
    assert read > TRIALS // 10
