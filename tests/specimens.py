"""Small files of every format, depth, channel count and colour space, made by other programs.

A file's attributes are what ExifTool reads in it.
"""

import base64
import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import imagecodecs
import numpy as np
import OpenImageIO as oiio
import pyvips
import tifffile
from PIL import Image
from stitches import as_type, chunk, opened, save, with_chunks

# The bundled sample at a twentieth of its size, stored on its side, in Display P3.
HEIC = Path(__file__).parent / "data" / "turned_p3.heic"
SIZE = 32, 48
GAP, PLAIN = np.s_[:8, :8], np.s_[20:, 28:]
P3 = bytes(pyvips.Operation.call("profile_load", "p3"))
DARK_GREY = imagecodecs.cms_profile("gray", gamma=3.0)
CODE_POINTS = {"P3": (12, 13), "PQ": (9, 16), "PQ and profile": (9, 16)}

# The depths, the numbers of channels, and the ways in which each format states a colour space.
KINDS = {
    "png": (["uint8", "uint16"], [1, 2, 3, 4], ["profile", "Adobe RGB", *CODE_POINTS]),
    "tif": (["uint8", "uint16", "float32"], [1, 2, 3, 4], ["profile", "Adobe RGB"]),
    "jpg": (["uint8"], [1, 3], ["profile", "Adobe RGB"]),
    "webp": (["uint8"], [3, 4], ["profile", "Adobe RGB"]),
    "avif": (["uint8", "uint16"], [1, 2, 3, 4], ["P3", "PQ"]),
    "jxl": (["uint8", "uint16", "float32"], [1, 3, 4], ["profile", "PQ"]),
    "exr": (["float32"], [1, 2, 3, 4], []),
    "gif": (["uint8"], [3, 4], []),
    "bmp": (["uint8"], [3, 4], []),
    "hdr": (["float32"], [3], []),
}
TAGS = [
    *(
        "-EXIF:Artist=Zoë",
        "-EXIF:LensModel=24mm",
    ),
    *("-EXIF:GPSLatitude=43.2", "-XMP-dc:Title=Café 全景", "-IPTC:CopyrightNotice=Mine"),
    *("-Comment=At dawn", "-PNG:Disclaimer=None"),
]
RESOLUTION = ["-EXIF:XResolution=300", "-EXIF:YResolution=300", "-EXIF:ResolutionUnit=inches"]
ADOBE_RGB = ["-EXIF:ColorSpace#=65535", "-InteropIndex#=R03"]


@dataclass(frozen=True)
class Specimen:
    format: str
    dtype: str
    channels: int
    colour: str = "unstated"
    opaque: bool = False

    @property
    def name(self):
        alpha = " opaque" * self.opaque
        return f"{self.dtype} x{self.channels}{alpha} {self.colour}.{self.format}"

    @property
    def transparent(self):
        return self.channels % 2 == 0 and not self.opaque

    @property
    def profile(self):
        return None if "profile" not in self.colour else P3 if self.channels > 2 else DARK_GREY

    @property
    def pixels(self):
        rgba = np.full((*SIZE, 4), (190, 100, 60, 255), np.uint8)
        rgba[:, :16:2, :3] += 9
        rgba[GAP] *= not self.transparent
        return as_type(
            rgba[..., [[0], [0, 3], [0, 1, 2], [0, 1, 2, 3]][self.channels - 1]], self.dtype
        )


def _all():
    for format, (dtypes, counts, colours) in KINDS.items():
        yield from (Specimen(format, *layout) for layout in product(dtypes, counts))
        if 4 in counts:
            yield Specimen(format, dtypes[:2][-1], 4, opaque=True)
        for colour, channels in product(colours, {1, 3} & {*counts}):
            if (format, channels) != ("jxl", 1):  # The library cannot write it.
                yield Specimen(format, dtypes[:2][-1], channels, colour)


SPECIMENS = list(_all())


def exiftool(*words):
    """They go through a pipe, where no system limits their length or changes their encoding."""
    command = [shutil.which("exiftool"), "-@", "-"]
    return subprocess.run(command, input="\n".join(map(str, words)).encode(), capture_output=True)


def attributes(*paths):
    """The tags of each file by its name, without their groups. A profile is `ICC_Profile`."""
    found = json.loads(exiftool("-json", "-n", "-b", "-ICC_Profile", "-all", *paths).stdout)
    for tags in found:
        if title := re.search("<rdf:li.*?>(.*?)<", tags.get("Xmp", "")):  # An EXR's is not parsed.
            tags["Title"] = title[1]
        if "ICC_Profile" in tags:
            tags["ICC_Profile"] = base64.b64decode(tags["ICC_Profile"].removeprefix("base64:"))
    return {tags["FileName"]: tags for tags in found}


def make_all(folder):
    """Writes the specimens, and gives each as many tags as ExifTool can."""
    words = []
    for specimen in SPECIMENS:
        _make(path := folder / specimen.name, specimen)
        tags = TAGS + RESOLUTION + ADOBE_RGB * (specimen.colour == "Adobe RGB")
        words += [*tags, "-m", "-overwrite_original", path, "-execute"]
    exiftool(*words, *TAGS, "-overwrite_original", shutil.copy(HEIC, folder))


def _make(path, specimen):
    pixels, icc, points = specimen.pixels, specimen.profile, CODE_POINTS.get(specimen.colour)
    plane = np.ascontiguousarray(pixels[..., 0] if specimen.channels == 1 else pixels)
    fields = {"icc-profile-data": icc} if icc else {}
    match specimen.format:
        case "png":
            path.write_bytes(imagecodecs.png_encode(plane))
            with_chunks(path, chunk(b"pHYs", (11811).to_bytes(4) * 2 + b"\1"))
            if points:
                with_chunks(path, chunk(b"cICP", bytes([*points, 0, 1])))
            if icc:
                with_chunks(path, chunk(b"iCCP", b"a\0\0" + imagecodecs.zlib_encode(icc)))
        case "tif":
            colour, alpha = "rgb" if specimen.channels > 2 else "minisblack", specimen.channels % 2
            extra = None if alpha else ["unassalpha"]
            tifffile.imwrite(path, plane, photometric=colour, extrasamples=extra, iccprofile=icc)
        case "jpg":
            Image.fromarray(plane).save(path, quality=100, icc_profile=icc, dpi=(300, 300))
        case "webp":
            save(path, pixels, fields=fields, lossless=True, exact=True, keep="icc")
        case "avif":
            deep, (primaries, curve) = specimen.dtype == "uint16", points or (1, 13)
            options = {"bitspersample": 12 if deep else 8, "primaries": primaries, "speed": 10}
            path.write_bytes(imagecodecs.avif_encode(plane >> 4 * deep, transfer=curve, **options))
        case "gif" | "bmp":
            Image.fromarray(plane).save(path, dpi=(300, 300))
        case _:
            image = oiio.ImageBuf(np.ascontiguousarray(pixels))
            spec = image.specmod()
            spec.channelnames = tuple(["Y", "YA", "RGB", "RGBA"][specimen.channels - 1])
            spec.alpha_channel = -1 if specimen.channels % 2 else specimen.channels - 1
            for name, value in {"Copyright": "Zoë", "xDensity": 300.0}.items():
                spec.attribute(name, value) if specimen.format == "exr" else None
            if icc:
                spec.attribute("ICCProfile", f"uint8[{len(icc)}]", np.frombuffer(icc, np.uint8))
            if points:
                spec.attribute("CICP", "int[4]", (*points, 0, 1))
            assert image.write(str(path)), image.geterror()


def decoded(path):
    """The samples of a written file, from 0 to 1, by another library than wrote them."""
    match path.suffix:
        case ".tif":
            pixels = opened(path).numpy()
        case ".exr":  # No other is at hand.
            pixels = oiio.ImageInput.open(str(path)).read_image("float")
            pixels[..., :-1] /= 1 if pixels.shape[2] % 2 else pixels[..., -1:].clip(1e-9)
        case suffix:
            codec = {".jpg": "jpeg8", ".jxl": "jpegxl"}.get(suffix, suffix[1:])
            pixels = getattr(imagecodecs, f"{codec}_decode")(path.read_bytes())
    deep = 4095 if path.suffix == ".avif" else 65535
    return np.atleast_3d(pixels) / {"uint8": 255, "uint16": deep}.get(pixels.dtype.name, 1)
