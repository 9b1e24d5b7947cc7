"""A JPEG that is coded in bands is the one that a single pass gives."""

import io

import numpy as np
import pytest
import pyvips
from PIL import Image
from scenery import LANDSCAPE
from test_metadata import ICC

from panocrop.files.codecs.jpeg import encoding, markers
from panocrop.files.gateway import Call


def coded(pixels, quality, threads):
    encoding.encode(file := io.BytesIO(), pixels, ICC, quality, Call(threads))
    return file.getvalue()


@pytest.mark.parametrize("quality", [1, 60, 96])
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("size", [(1, 1), (256, 40), (257, 33), (391, 203)])
def test_bands_join_to_one_picture(monkeypatch, size, channels, quality):
    pixels = np.tile(LANDSCAPE, (2, 1, 1))[: size[0], : size[1], :channels].copy()
    whole = coded(pixels, quality, threads=1)
    monkeypatch.setattr(encoding, "BAND_BYTES", 1)
    assert coded(pixels, quality, threads=3) == whole

    subsample = "on" if quality < 90 else "off"
    plain = pyvips.Image.new_from_array(pixels).jpegsave_buffer(Q=quality, subsample_mode=subsample)
    assert np.array_equal(*(Image.open(io.BytesIO(data)) for data in (whole, plain)))
    assert whole.endswith(markers.END)
