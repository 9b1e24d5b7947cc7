"""What every fill promises, and what the patch-based ones add."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from panoramas import photograph
from scipy.ndimage import gaussian_filter, uniform_filter

import panocrop

DTYPES = ["uint8", "uint16", "float32"]
BACKENDS = st.sampled_from(["patchmatch", "paper", "smooth"])
EFFORTS = st.sampled_from(["fast", "normal", "best"])


def scaled(values, dtype):
    return (values * {"uint8": 255, "uint16": 65535, "float32": 3}[dtype]).astype(dtype)


@st.composite
def pictures(draw):
    """A noisy ramp and a mask of a few boxes, which leaves at least one patch known."""
    height, width = draw(st.integers(9, 70)), draw(st.integers(9, 150))
    random = np.random.default_rng(draw(st.integers(0, 999)))
    channels = draw(st.sampled_from([(), (1,), (3,)]))
    values = random.random((height, width, *channels)).T * np.linspace(0.1, 1, height)
    known = np.ones((height, width), bool)
    for _ in range(draw(st.integers(1, 5))):
        (top, bottom), (left, right) = (np.sort(random.integers(n, size=2)) for n in known.shape)
        known[top : bottom + 1, left : right + 1] = False
    top, left = random.integers(height - 7), random.integers(width - 7)
    known[top : top + 8, left : left + 8] = True
    assume(not known.all())
    return scaled(values.T, draw(st.sampled_from(DTYPES))), known


@given(pictures(), BACKENDS, EFFORTS)
def test_known_pixels_stay_and_values_under_the_mask_have_no_effect(picture, backend, effort):
    image, known = picture
    filled = panocrop.fill(image, known=known, backend=backend, effort=effort)
    assert (filled.shape, filled.dtype) == (image.shape, image.dtype)
    assert np.array_equal(filled[known], image[known])
    assert np.isfinite(filled).all()
    image[~known] = np.nan if image.dtype.kind == "f" else 201
    again = panocrop.fill(image, missing=~known, backend=backend, effort=effort)
    assert again.tobytes() == filled.tobytes()


@given(pictures(), BACKENDS, st.integers(0, 2**64 - 1))
def test_any_number_of_threads_gives_the_same_bytes(picture, backend, seed):
    image, known = picture
    options = {"known": known, "backend": backend, "seed": seed, "min_quality": 0.9}
    results = [panocrop.run(image, threads=threads, **options) for threads in (1, 2, 7)]
    assert len({(r.crop, r.quality.tobytes(), r.image.tobytes()) for r in results}) == 1


def ragged(shape):
    y, x = np.ogrid[: shape[0], : shape[1]]
    return np.abs(y / shape[0] - 0.5) < 0.36 + 0.14 * np.abs(np.sin(x / shape[1] * 7))


@pytest.mark.parametrize("effort", ["fast", "normal", "best"])
def test_a_photograph_gives_the_same_bytes_on_any_threads_and_others_for_another_seed(effort):
    image = photograph(2)
    options = {"known": ragged(image.shape), "effort": effort}
    fills = [panocrop.fill(image, threads=threads, **options) for threads in (1, 2, 7)]
    assert len({filled.tobytes() for filled in fills}) == 1
    assert not np.array_equal(panocrop.fill(image, seed=1, **options), fills[0])


@pytest.mark.parametrize("effort", ["fast", "normal"])
def test_the_fill_of_a_photograph_has_about_its_true_colour_and_texture(effort):
    """A floor for the quality. `paper` misses it by its texture, and `smooth` by far."""

    def colour_and_texture(image):
        gradient = np.hypot(*np.gradient(image.mean(axis=2)))
        return uniform_filter(image / 1.0, (15, 15, 1)), np.log1p(uniform_filter(gradient, 15))

    truth = photograph(2)
    known = ragged(truth.shape)
    filled = panocrop.fill(truth, known=known, effort=effort)
    colour, texture = (
        np.abs(ours - true)[~known].mean()
        for ours, true in zip(colour_and_texture(filled), colour_and_texture(truth), strict=True)
    )
    assert colour < 10.5
    assert texture < 0.245


@pytest.mark.parametrize("backend", ["patchmatch", "paper"])
def test_a_regular_pattern_is_continued(backend):
    y, x = np.ogrid[:160, :240]
    image = np.where((x // 8 + y // 8) % 2, 200, 40).astype(np.uint8)
    missing = (abs(x - 100) < 20) & (abs(y - 70) < 14)
    filled = panocrop.fill(image, missing=missing, backend=backend)
    assert np.abs(filled - image.astype(int))[missing].mean() < 4


def grainy(levels):
    return (levels + np.random.default_rng(0).normal(0, 2, levels.shape)).astype(np.uint8)


@pytest.mark.parametrize("effort", ["fast", "normal"])
@pytest.mark.parametrize("slope", [-0.35, 0.07, 0.2])
def test_a_rail_goes_straight_on_through_a_deep_gap(slope, effort):
    y, x = np.indices((400, 600))
    rail = (4 - np.abs(y - 200 - slope * (x - 300))).clip(0, 1)
    filled = panocrop.fill(grainy(170 - 120 * rail), known=x < 420, effort=effort)
    assert (filled[:, 420:] < 110)[rail[:, 420:] == 1].mean() > 0.95
    assert (filled[:, 420:] < 110)[rail[:, 420:] == 0].mean() < 0.001


def test_a_thin_strip_of_sky_does_not_get_the_wall_below_it():
    y, x = np.indices((400, 600))
    bricks = np.random.default_rng(1).integers(40, 130, (50, 40))[y // 8, x // 15]
    filled = panocrop.fill(grainy(np.where(y < 130, 220, bricks)), known=y > 105)
    assert filled[:105].min() > 190


def test_things_beside_a_plain_border_are_not_cloned():
    y, x = np.indices((400, 600))
    things = np.hypot(y % 70 - 35, (x + y // 70 * 37) % 90 - 45) < 12
    filled = panocrop.fill(grainy(np.where(things, 30, 150)), known=y < 280)
    assert filled[280:].min() > 120


@pytest.mark.parametrize("size", [(400, 600), (2400, 4000)])
def test_the_fill_has_the_grain_of_the_picture_at_any_size(size):
    image = np.random.default_rng(0).normal(120, 12, size).astype(np.uint8)
    known = ragged(size)
    assert panocrop.fill(image, known=known)[~known].std() == pytest.approx(12, rel=0.2)


@pytest.mark.parametrize(("dtype", "top"), [("uint16", 40000), ("uint16", 900), ("float32", 8)])
def test_a_smooth_sky_gets_no_bands_and_no_step_at_the_border(dtype, top):
    y, x = np.ogrid[:300, :500]
    image = (top * (0.9 + 0.06 * y / 300 + 0.04 * x / 500)).astype(dtype)
    known = ragged(image.shape)
    filled = panocrop.fill(image, known=known)
    assert len(np.unique(filled[~known])) > 50
    true, steps = (np.abs(np.diff(each.astype(float), axis=0)) for each in (image, filled))
    # In the brightest corner no source is bright enough, and the ramp has to level off.
    assert np.percentile(steps[known[1:] != known[:-1]], 99) <= 1.2 * true.max()
    assert steps.max() < top / 255


def test_a_soft_texture_shows_no_cut_at_the_border():
    noise = gaussian_filter(np.random.default_rng(0).normal(size=(800, 1400)), 3)
    image = (128 + 30 * noise / noise.std()).clip(0, 255).astype(np.uint8)
    filled = panocrop.fill(image, known=np.indices(image.shape)[0] >= 100)
    steps = np.abs(np.diff(filled.astype(int), axis=0)).mean(axis=1)
    assert steps[90:100].max() < 1.3 * steps[100:].mean()


def test_floats_stay_within_the_range_of_the_known_pixels():
    image = (photograph().astype(np.float32) / 255) ** 4 * 50 - 0.5
    known = ragged(image.shape)
    filled = panocrop.fill(image, known=known)[~known]
    assert image[known].min() <= filled.min() < 1 < filled.max() <= image[known].max()


def test_a_small_hole_is_filled_from_its_surroundings_alone():
    image = np.tile(photograph(), (6, 4, 1))
    missing = np.zeros(image.shape[:2], bool)
    missing[100:130, 90:120] = True
    filled = panocrop.fill(image, missing=missing)
    image[:, 1000:] = 255 - image[:, 1000:]
    assert np.array_equal(panocrop.fill(image, missing=missing)[missing], filled[missing])


def test_a_hole_whose_surroundings_are_avoided_copies_from_farther_away():
    image = np.full((200, 2000), 90, np.uint8)
    missing, avoid = np.zeros((2, *image.shape), bool)
    missing[90:110, 90:110] = avoid[:, :1500] = True
    assert (panocrop.fill(image, missing=missing, avoid=avoid) == 90).all()


def test_a_deep_corner_is_filled_among_thousands_of_pinholes():
    image = photograph(2)
    known = np.random.default_rng(0).random(image.shape[:2]) > 0.01
    known[:120, :200] = False
    filled = panocrop.fill(image, known=known)
    ours, neighbours = (
        np.abs(guess - image.astype(int))[120:][~known[120:]].mean()
        for guess in (filled, np.roll(image, 3, axis=0))
    )
    assert ours < neighbours
    grain = [
        np.abs(np.diff(each[:120, :200].astype(int), axis=0)).mean() for each in (image, filled)
    ]
    assert grain[1] == pytest.approx(grain[0], rel=0.5)


def test_with_nothing_missing_the_picture_comes_back():
    image = photograph()
    result = panocrop.run(image)
    assert np.array_equal(result.image, image)
    assert (result.known_kept, result.missing_share, result.quality.min()) == (1, 0, 1)


STRIPES = np.arange(60) % 5 > 0


@pytest.mark.parametrize("call", [panocrop.fill, panocrop.run])
@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"known": np.zeros((40, 60), bool)}, panocrop.InputError, "no known pixels"),
        ({"known": np.ones((41, 60), bool)}, panocrop.InputError, "60x41 but the picture is 60x40"),
        ({"avoid": np.ones((4, 6), bool)}, panocrop.InputError, "6x4"),
        ({"image": np.ones((40, 60), np.int64)}, panocrop.InputError, "int64"),
        ({"image": np.ones((0, 60), np.uint8)}, panocrop.InputError, "shape"),
        ({"image": np.ones((40, 60, 5), np.uint8)}, panocrop.InputError, "shape"),
        ({"effort": "heroic"}, panocrop.OptionError, "fast, normal, best"),
        ({"seed": -1}, panocrop.OptionError, "seed is -1"),
        ({"threads": 0}, panocrop.OptionError, "threads is 0"),
    ],
)
def test_bad_input_gets_a_typed_error_of_one_line(call, options, error, words):
    with pytest.raises(error, match=words) as caught:
        call(**{"image": np.full((40, 60), 9, np.uint8), **options})
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("known", [np.tile(STRIPES, (40, 1)), STRIPES[None], np.eye(3, dtype=bool)])
def test_without_a_whole_patch_only_diffusion_can_fill(known):
    image = np.full(known.shape, 9, np.uint8)
    with pytest.raises(panocrop.InputError, match="nothing to copy from"):
        panocrop.fill(image, known=known)
    assert (panocrop.fill(image * known, known=known, backend="smooth") == 9).all()
