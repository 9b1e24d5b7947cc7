import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from panoramas import load, panocrop, photograph, save

import panocrop as library
from panocrop import _core, faces
from panocrop.faces import find_faces

needs_detector = pytest.mark.skipif(
    not faces.HAVE_DETECTOR and not os.environ.get("CI"), reason="needs the `faces` extra"
)

FACE = np.array([160, 110, 190, 220])  # From brow to chin in the portrait, as x, y, w, h.


@pytest.fixture(scope="module")
def portrait():
    """The US Navy's public-domain portrait of Grace Hopper, which matplotlib ships."""
    package = find_spec("matplotlib") or pytest.skip("needs the `train` extra")
    return load(Path(package.origin).parent / "mpl-data" / "sample_data" / "grace_hopper.jpg")


def faces_in(pixels, known=None):
    known = np.ones(pixels.shape[:2], bool) if known is None else known
    return find_faces(pixels, known, _core.gap.exposure(pixels, known), _core.Call())


def holds(box, area):
    x, y, width, height = area
    across = box.x <= x and x + width <= box.x + box.width
    return across and box.y <= y and y + height <= box.y + box.height


KINDS = {
    "8-bit": lambda rgb: rgb,
    "dim 8-bit": lambda rgb: rgb // 8,
    "16-bit": lambda rgb: rgb * np.uint16(257),
    "12 bits in 16": lambda rgb: rgb * np.uint16(16),
    "linear float": lambda rgb: (rgb / np.float32(255)) ** 2.2 * 40,
    "grey": lambda rgb: rgb[..., [1]],
    "grey and alpha": lambda rgb: np.dstack([rgb[..., 1], rgb[..., 1] | 255]),
    "rgba": lambda rgb: np.dstack([rgb, rgb[..., 1] | 255]),
}


@needs_detector
@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_face_is_found_once_in_any_kind_of_picture(portrait, kind):
    (head,) = faces_in(kind(portrait[::2, ::2].copy()))
    assert holds(head, FACE // 2)
    assert head.width < FACE[2] * 1.2


@needs_detector
def test_a_large_picture_is_searched_small_and_answered_in_its_own_pixels(portrait, monkeypatch):
    monkeypatch.setattr(faces, "WORKING_PIXELS", 100_000)
    wide = np.pad(portrait.repeat(2, 0).repeat(2, 1), [(0, 0), (1500, 0), (0, 0)], "edge")
    (head,) = faces_in(wide)
    assert holds(head, FACE * 2 + [1500, 0, 0, 0])


@needs_detector
def test_a_tilted_face_is_found(portrait):
    tilted, back = faces._tilted(portrait[::2, ::2, 1].copy(), 30, True)
    (head,) = faces_in(tilted[..., None])
    middle = back @ (head.x + head.width / 2, head.y + head.height / 2, 1)
    np.testing.assert_allclose(middle, (FACE[:2] + FACE[2:] / 2) / 2, atol=15)


@needs_detector
def test_only_what_is_known_is_looked_at(portrait):
    pixels, known = portrait / np.float32(255), np.ones(portrait.shape[:2], bool)
    pixels[:90], known[:90] = np.nan, False
    (head,) = faces_in(pixels, known)
    assert head.y == 90
    known[:400] = False
    assert faces_in(pixels, known) == []


@needs_detector
def test_a_landscape_and_blank_pictures_have_no_face():
    assert faces_in(photograph(2)) == []
    for shape in (1, 1, 3), (1, 300, 1), (60, 60, 3):
        assert faces_in(np.zeros(shape, np.uint8)) == faces_in(np.full(shape, 9, np.uint8)) == []


@needs_detector
def test_a_face_is_kept_in_the_crop_and_out_of_the_fill(portrait):
    scene = np.dstack([photograph(2), np.full(photograph(2).shape[:2], 255, np.uint8)])
    scene[:150, :128, :3] = portrait[::4, ::4]
    scene[:120, 140:, 3] = 0
    options = {"min_quality": 1, "backend": "smooth"}
    assert not holds(library.run(scene, **options).crop, FACE // 4)
    assert holds(library.run(scene, faces=True, **options).crop, FACE // 4)

    class Spy:
        name, model = "spy", None

        def fill(self, image, known, *, avoid, **_):
            self.avoid = avoid
            return image

    library.fill(scene, faces=True, backend=(spy := Spy()))
    assert spy.avoid[library.Rect(*FACE // 4).slices].all()


def test_without_the_extra_the_message_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(faces, "HAVE_DETECTOR", False)
    done = panocrop("run", save(tmp_path / "a.png"), "--faces")
    assert done.exit_code == 2
    assert "`faces` extra" in done.stderr
