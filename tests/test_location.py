"""`--strip-location`, on files that ExifTool tags and reads back."""

import json
import shutil

import pytest
import tifffile
from panoramas import panocrop, panorama, photograph, save
from specimens import exiftool

from panocrop import files, run_file
from panocrop.files.metadata import Metadata, Text, xmp

pytestmark = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs ExifTool")

PLACES = [
    *("-EXIF:GPSLatitude=43.25", "-EXIF:GPSAreaInformation=Cabrales", "-XMP:GPSLongitude=43.25"),
    *("-IPTC:City=Cabrales", "-IPTC:Sub-location=Bulnes", "-IPTC:Province-State=Asturias"),
    *("-IPTC:Country-PrimaryLocationName=España", "-IPTC:Country-PrimaryLocationCode=ESP"),
    *("-IPTC:ContentLocationName=Bulnes", "-IPTC:ContentLocationCode=ESP"),
    *("-XMP-photoshop:City=Cabrales", "-XMP-photoshop:State=Asturias", "-XMP:Country=España"),
    *("-XMP-iptcCore:Location=Bulnes", "-XMP-iptcCore:CountryCode=ESP", "-XMP-dc:Coverage=Bulnes"),
    *("-XMP-iptcExt:LocationShownCity=Cabrales", "-XMP-iptcExt:LocationCreatedGPSLatitude=43.25"),
    *("-XMP-drone-dji:GPSLongtitude=43.25", "-XMP-drone-dji:Latitude=43.25"),
    *("-XMP-drone-dji:AbsoluteAltitude=43.25", "-XMP-lr:PrivateRTKInfo=43.25"),
    *("-IPTC:Keywords=España", "-IPTC:Keywords=geo:lat=43.25", "-XMP-dc:Subject=bulnes"),
    *("-XMP-lr:HierarchicalSubject=Places|Asturias", "-XMP-digiKam:TagsList=Places/Asturias"),
]
SECRETS = "cabrales", "bulnes", "asturias", "españa", '"esp"', "43.25", "gps"
KEPT = {
    "IFD0:Artist": "Zoë",
    "IFD0:Copyright": "Mine",
    "ExifIFD:LensModel": "24mm",
    "XMP-dc:Creator": "Zoë",
    "XMP-dc:Rights": "Mine",
    "XMP-dc:Subject": "peaks",
    "XMP-iptcCore:CreatorCity": "Leeds",
    "XMP-exifEX:ISOSpeedLatitudeyyy": 100,
    "IPTC:By-line": "Zoe",
    "IPTC:Keywords": "peaks",
}


def tagged(path, *more, pixels=None):
    kept = (f"-{tag}={value}" for tag, value in KEPT.items())
    done = exiftool(*PLACES, *kept, *more, "-overwrite_original", save(path, pixels))
    assert (done.returncode, done.stderr) == (0, b"")
    assert leaks(path) == list(SECRETS)
    return path


def tags(path):
    found = exiftool("-json", "-n", "-a", "-u", "-G1", "--System:all", path).stdout
    return json.loads(found)[0] | {"SourceFile": None}


def leaks(path):
    text = json.dumps(tags(path), ensure_ascii=False).lower()
    return [secret for secret in SECRETS if secret in text]


@pytest.fixture(scope="module")
def input(tmp_path_factory):
    return tagged(tmp_path_factory.mktemp("location") / "a.tif")


@pytest.mark.parametrize("format", ["tif", "png", "jpg", "webp", "avif", "jxl"])
def test_the_place_goes_and_the_rest_stays(input, format, tmp_path):
    result = run_file(input, tmp_path, format=format, strip_location=True, effort="fast")
    assert leaks(result.output) == []
    has_iptc = format in ("tif", "png", "jpg")
    wanted = {tag: value for tag, value in KEPT.items() if has_iptc or "IPTC:" not in tag}
    assert wanted.items() <= tags(result.output).items()
    assert "place_in_text" not in [note.kind for note in result.notes]


def test_by_default_the_place_stays(input, tmp_path):
    assert leaks(run_file(input, tmp_path, effort="fast").output) == list(SECRETS)


@pytest.mark.parametrize("command", ["run", "fill"])
def test_a_picture_that_needs_no_work_is_not_just_copied(command, tmp_path):
    input = tagged(tmp_path / "a.jpg", pixels=photograph(8))
    assert panocrop(command, input, "--strip-location").exit_code == 0
    assert leaks(tmp_path / "a.panocrop.jpg") == []


@pytest.mark.parametrize("tag", ["XMP-dc:Title", "IPTC:Caption-Abstract", "EXIF:XPKeywords"])
def test_free_text_that_names_the_place_stays_with_a_warning(tag, tmp_path):
    input = tagged(tmp_path / "a.tif", f"-{tag}=Dawn in España")
    result = run_file(input, strip_location=True, effort="fast")
    (note,) = (note for note in result.notes if note.kind == "place_in_text")
    assert (note.weight, "(España)" in note) == ("warning", True)
    assert "Dawn in España" in tags(result.output).values()


def test_a_geotiff_s_placement_goes(tmp_path):
    placement = [(33550, "d", 3, (1, 1, 0)), (33922, "d", 6, (0, 0, 0, 43.25, 4, 0))]
    tifffile.imwrite(tmp_path / "a.tif", panorama(), extratags=placement)
    assert files.read(tmp_path / "a.tif").metadata.georeference
    output = run_file(tmp_path / "a.tif", strip_location=True, effort="fast").output
    assert [tag for tag in tags(output) if "Model" in tag or "PixelScale" in tag] == []


def test_the_place_goes_from_a_png_s_text_and_from_the_ingredients_of_a_composite(tmp_path):
    pantry = (
        f'<rdf:Description xmlns:m="{xmp.MANAGEMENT}" xmlns:e="{xmp.EXIF}"><m:Pantry><rdf:Bag>'
        '<rdf:li><rdf:Description e:GPSLatitude="43.25" m:InstanceID="first"/></rdf:li>'
        "</rdf:Bag></m:Pantry></rdf:Description></rdf:RDF>"
    )
    text = Text(b"Location", b"Bulnes"), Text(b"GPS position", b"43.25"), Text(b"Author", b"Zoe")
    metadata = Metadata(xmp=xmp.EMPTY.replace(b"</rdf:RDF>", pantry.encode()), text=text)
    files.write(tmp_path / "a.png", panorama(), metadata, export=files.Export(strip_location=True))
    assert leaks(tmp_path / "a.png") == []
    assert {"first", "Zoe"} <= set(tags(tmp_path / "a.png").values())
