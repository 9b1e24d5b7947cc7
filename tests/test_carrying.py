"""No copy of the old picture reaches the output, and a tag that does is right."""

import base64
import io
import json
import shutil
import struct
import subprocess

import pytest
from panoramas import photograph
from PIL import Image
from stitches import chunk, raw_profile, save, with_chunks, with_segment

from panocrop import files
from panocrop.files.metadata import Text, iptc, xmp

PHOTO = photograph(8)
SUFFIXES = [".jpg", ".png", ".tif", ".webp", ".avif"]

Image.fromarray(PHOTO[::4, ::4]).save(_file := io.BytesIO(), "JPEG")
PREVIEW = _file.getvalue()
ENCODED = base64.encodebytes(PREVIEW).decode()


def exif_with(directory, tag, value):
    tags = Image.Exif()
    tags[315] = "Ansel"
    (tags.get_ifd(directory) if directory else tags)[tag] = value
    return 0xE1, tags.tobytes()


def xmp_with(namespace, inside="", attributes=""):
    description = (
        f'<rdf:Description xmlns:a="{namespace}" xmlns:xmp="{xmp.BASIC}" xmp:Label="Ansel" '
        f"{attributes}>{inside}</rdf:Description></rdf:RDF>"
    )
    return 0xE1, f"{xmp.BASIC}\0".encode() + xmp.EMPTY.replace(b"</rdf:RDF>", description.encode())


def resources():
    thumbnail = b"8BIM\x04\x0c" + struct.pack(">HI", 0, len(PREVIEW)) + PREVIEW
    return iptc.wrapped(b"\x1c\x02\x50\0\x05Ansel").removeprefix(iptc.HEADER) + thumbnail


GOOGLE = "http://ns.google.com/photos/1.0/"
IPTC_PREVIEW = b"\x1c\x02\x50\0\x05Ansel\x1c\x02\xca" + len(PREVIEW).to_bytes(2) + PREVIEW
SEGMENTS = {
    "MakerNote": exif_with(0x8769, 0x927C, PREVIEW),
    "a private tag": exif_with(None, 0xC634, PREVIEW),
    "UserComment": exif_with(0x8769, 0x9286, b"ASCII\0\0\0" + ENCODED.encode()),
    "GImage": xmp_with(f"{GOOGLE}image/", attributes=f'a:Data="{ENCODED}"'),
    "GDepth": xmp_with(f"{GOOGLE}depthmap/", f"<a:Data>{ENCODED}</a:Data>"),
    "PageInfo": xmp_with(
        xmp.BASIC, f"<a:PageInfo><rdf:Seq><rdf:li>{ENCODED}</rdf:li></rdf:Seq></a:PageInfo>"
    ),
    "Pantry": xmp_with(
        xmp.MANAGEMENT, f'<a:Pantry><rdf:Bag><rdf:li a:i="{ENCODED}"/></rdf:Bag></a:Pantry>'
    ),
    "an XML comment": xmp_with("urn:a", f"<!--{ENCODED}-->"),
    "IPTC": (0xED, iptc.wrapped(IPTC_PREVIEW)),
    "Photoshop": (0xED, iptc.HEADER + resources()),
}
AUTHOR = chunk(b"tEXt", b"Author\0Ansel")
CHUNKS = {
    "Photoshop": [raw_profile(b"8bim", resources())],
    "an unknown profile": [AUTHOR, raw_profile(b"APP2", PREVIEW)],
    "base64": [AUTHOR, chunk(b"tEXt", b"Thumbnail\0" + ENCODED.encode())],
}


def converted(source, suffix):
    picture, path = files.read(source), source.with_name(f"out{suffix}")
    return path, picture.losses + files.write(path, picture.pixels[:32, :48], picture.metadata)


def check_leaves_only_the_author(source, suffix):
    path, _ = converted(source, suffix)
    data, sample = path.read_bytes(), PREVIEW[-200:-180]
    assert b"Ansel" in data or b"Ansel".hex().encode() in data
    for trace in sample, sample[:8].hex().encode(), ENCODED.split()[-3].encode():
        assert trace not in data
    assert b"zTXt" not in data


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
@pytest.mark.parametrize("segment", SEGMENTS.values(), ids=SEGMENTS)
def test_a_preview_in_a_jpeg_stays_behind(tmp_path, segment, suffix):
    source = with_segment(save(tmp_path / "a.jpg", PHOTO, keep="none"), *segment)
    check_leaves_only_the_author(source, suffix)


@pytest.mark.parametrize("chunks", CHUNKS.values(), ids=CHUNKS)
def test_a_preview_in_a_png_stays_behind(tmp_path, chunks):
    check_leaves_only_the_author(with_chunks(save(tmp_path / "a.png", PHOTO), *chunks), ".png")


def test_the_rating_and_comments_stay_and_a_motion_photo_s_tags_go_with_its_video(tmp_path):
    source = save(tmp_path / "a.jpg", PHOTO, keep="none")
    with_segment(source, *exif_with(None, 18246, 4))
    with_segment(source, *xmp_with(f"{GOOGLE}camera/", attributes='a:MotionPhoto="1"'))
    path, (note,) = converted(with_segment(source, 0xFE, "Zoë".encode()), ".jpg")
    image = Image.open(path)
    assert (image.getexif()[18246], image.info["comment"].decode()) == (4, "Zoë")
    assert b"MotionPhoto" not in image.info["xmp"]
    assert "motion photo" in note
    assert Image.open(converted(source, ".png")[0]).info["Comment"] == "Zoë"


def test_the_interoperability_directory_reaches_a_tiff(tmp_path):
    tags = Image.Exif()
    tags.get_ifd(0x8769)[0xA005] = {1: "R03"}
    source = with_segment(save(tmp_path / "a.jpg", PHOTO, keep="none"), 0xE1, tags.tobytes())
    assert Image.open(converted(source, ".tif")[0]).getexif().get_ifd(0xA005) == {1: "R03"}


def test_damaged_blocks_are_left_out_with_a_note(tmp_path):
    metadata = files.Metadata(exif=b"II*\0\xff\xff\0\0", xmp=b"<a")
    notes = files.write(tmp_path / "a.png", PHOTO, metadata)
    assert ["damaged" in note for note in notes] == [True, True]


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_real_camera_s_tag_is_right_or_named_in_a_note(shared, tmp_path, suffix):
    sources, outputs, notes = [], [], []
    for camera in sorted((shared / "cameras").glob("*.jpg")):
        (tmp_path / camera.stem).mkdir()
        sources.append(shutil.copy(camera, tmp_path / camera.stem / "a.jpg"))
        path, said = converted(sources[-1], suffix)
        outputs.append(path)
        notes.append(" ".join(said))
    groups = ["-IFD0:all", "-ExifIFD:all", "-InteropIFD:all", "-GPS:all", "-MakerNotes:all"]
    command = ["exiftool", "-json", "-n", "-G1", "-warning", *groups, *sources, *outputs]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    renewed = ("SourceFile", "Width", "Height", "Resolution", "Orientation", "YCbCr", "Warning")
    for before, after, said in zip(found[: len(notes)], found[len(notes) :], notes, strict=True):
        assert "MakerNote" in said
        assert "ExifTool:Warning" not in after
        assert {key.split(":")[0] for key in after} <= {
            "SourceFile",
            "IFD0",
            "ExifIFD",
            "InteropIFD",
            "GPS",
        }
        for key, value in before.items():
            group, _, name = key.partition(":")
            if group.endswith(("IFD", "IFD0", "GPS")) and not any(word in key for word in renewed):
                assert after.get(key) == value or (key not in after and name in said), key


SPELLINGS = {
    "short lines": b"\n".join(base64.b64encode(PREVIEW[n : n + 30]) for n in range(0, 1800, 30)),
    "spaced hexadecimal": PREVIEW.hex(" ").encode(),
    "decimal": str(list(PREVIEW)).encode(),
    "base85": base64.a85encode(PREVIEW),
}


@pytest.mark.parametrize("spelled", SPELLINGS.values(), ids=SPELLINGS)
def test_a_preview_stays_behind_however_it_is_spelled_and_long_words_do_not(tmp_path, spelled):
    words = Text(b"Description", b"The harbour at dawn, from 3 frames at 1/250 s. " * 99)
    metadata = files.Metadata(text=(words,), comments=(Text.comment(spelled),))
    assert "Comment" in files.write(tmp_path / "a.png", PHOTO, metadata)[0]
    assert files.read(tmp_path / "a.png").metadata.text == (words,)
