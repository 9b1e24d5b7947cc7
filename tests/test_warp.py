"""Warped and turned results, read back with SciPy. The crate tests that a mesh never folds."""

import json
import pickle

import numpy as np
import pytest
import tifffile
from panoramas import load, panocrop, save, unchecked_model
from scenery import LANDSCAPE
from scipy.ndimage import gaussian_filter, map_coordinates, rotate

import panocrop as library
from panocrop import files
from panocrop.errors import OptionError

HEIGHT, WIDTH = 240, 480
Y, X = np.indices((HEIGHT, WIDTH)) + 0.5
# Scalloped at the top and bottom, as a row of photographs is. Its two ends match.
KNOWN = (22 * np.sin(X * np.pi / 160) ** 2 < Y) & (HEIGHT - 18 * np.sin(X * np.pi / 240) ** 2 > Y)
GRAIN = gaussian_filter(np.random.default_rng(0).normal(0, 60, KNOWN.shape), 1)
SCENE = (128 + GRAIN[..., None] * [1, 0.8, 0.6]).astype(np.uint8)


def warped(image=SCENE, **options):
    """A warp that may not fill, so that the outcome does not depend on the model."""
    return library.run(image, **{"known": KNOWN, "warp": 50, "min_quality": 1, **options})


def sources(result):
    """The x and y in the input of each pixel of the result, from the mesh as it is documented."""
    mesh, shape = np.array(result.crop.mesh), result.image.shape[:2]
    steps = [(np.arange(n) + 0.5) / n * (m - 1) for n, m in zip(shape, mesh.shape, strict=False)]
    grid = np.meshgrid(*steps, indexing="ij")
    return [map_coordinates(mesh[..., axis], grid, order=1) for axis in (0, 1)]


def seen(plane, result):
    x, y = sources(result)
    return map_coordinates(plane.astype(float), [y - 0.5, x - 0.5], order=3, mode="nearest")


def test_a_warp_keeps_more_and_is_the_input_through_its_mesh_at_full_sharpness():
    result, plain = warped(), warped(warp=0)
    assert (plain.crop.mesh, plain.mapping.mesh) == (None, None)
    assert result.known_kept > plain.known_kept + 0.04
    assert result.image.shape[1::-1] == result.crop.size == result.mapping.size
    expected = seen(SCENE[..., 0], result)
    assert np.abs(result.image[..., 0] - expected).mean() < 0.5
    assert result.image[..., 0].std() > 0.98 * SCENE[..., 0].std()
    y, x = np.indices(expected.shape) + 0.5
    assert np.allclose(result.mapping.to_input(x, y), sources(result))


def test_at_threshold_one_nothing_is_made_up_or_read_from_the_gap():
    class Refusing:
        name, model = "patchmatch", library.backends.get_backend("patchmatch").model

        def fill(self, *_, **__):
            raise AssertionError

    dark, bright = (np.where(KNOWN[..., None], SCENE, np.uint8(junk)) for junk in (0, 255))
    results = [warped(image, backend=Refusing(), rotate=2) for image in (dark, bright)]
    assert np.array_equal(results[0].image, results[1].image)
    assert not results[0].filled_mask.any()


def test_a_warp_that_is_too_timid_at_first_ends_larger_and_safer_than_the_crop(shared):
    checked = library.run(load(shared / "panoramas/found_florence_cathedral.png")).checked
    plain, bent = checked.best_crop(), checked.best_crop(warp=50)
    assert bent.known_kept > plain.known_kept + 0.03
    assert bent.mean_quality > plain.mean_quality


def test_where_a_fill_is_good_it_bends_less():
    sky = np.dstack([90 + Y / 4, 140 + Y / 4, 220 + 0 * Y]).astype(np.uint8)
    filling, bending = warped(sky, min_quality=None), warped(sky)
    assert filling.known_kept >= bending.known_kept
    assert filling.filled_share > 0.02
    assert filling.crop.mesh is None or np.ptp(sources(filling)[1][0]) < 5


@pytest.mark.parametrize("softness", [0.5, 8])
def test_a_horizon_stays_straighter_than_the_same_row_of_a_bare_picture(softness):
    def wave(image):
        _, y = sources(warped(image.astype(np.uint8)))
        return np.ptp([np.interp(70, column, np.arange(len(y))) for column in y.T])

    horizon = wave(128 + 60 * np.tanh((Y - 70) / softness))
    assert horizon < min(1.5, wave(128 + 0 * Y) / 3)


def test_a_kept_area_stays_inside_and_keeps_its_shape():
    def stretch(result):
        x, y = sources(result)
        inside = (x > 50) & (x < 110) & (y > 26) & (y < 80)
        jacobians = np.stack([np.stack(np.gradient(plane), -1) for plane in (x, y)], -2)[inside]
        axes = np.linalg.svd(jacobians, compute_uv=False)
        return axes.max() / axes.min()

    result = warped(keep=[(50, 26, 60, 54)])
    assert stretch(result) < 1.02 < 1.06 < stretch(warped())
    area = np.zeros(KNOWN.shape, bool)
    area[26:80, 50:110] = True
    assert result.mapping.carry(area).sum() == pytest.approx(area.sum(), rel=0.04)


def test_the_ends_of_a_full_circle_still_meet():
    known = np.roll(KNOWN, 50, axis=1)
    result = warped(known=known, wrap=True)
    mesh = np.array(result.crop.mesh)
    assert result.image.shape[1] == WIDTH
    assert np.allclose(mesh[:, -1] - mesh[:, 0], (WIDTH, 0), atol=0.011)


def test_what_must_not_be_filled_is_left_out():
    barred = X < 200
    result = warped(min_quality=0.9, no_fill=barred)
    assert result.crop.mesh is not None
    assert result.filled_mask.any()
    assert not result.mapping.carry(barred & ~KNOWN).any()


def test_a_sun_gets_no_ring_and_depth_is_kept():
    sun = np.where(np.hypot(X - 200, Y - 90) < 9, 5000, 0.25).astype(np.float32)
    result = warped(sun)
    x, y = sources(result)
    assert (result.image.dtype, result.image.max()) == (np.float32, 5000)
    assert (result.image[np.hypot(x - 200, y - 90) > 12] == 0.25).all()
    assert result.image.min() == 0.25
    deep = warped((30_000 + 50 * GRAIN).astype(np.uint16))
    assert np.abs(deep.image - seen(30_000 + 50 * GRAIN, deep)).mean() < 30


@pytest.mark.parametrize("backend", ["patchmatch", "paper", "smooth"])
def test_the_stages_give_the_bytes_of_a_run_on_any_number_of_threads(backend):
    options = {"warp": 60, "rotate": -3, "aspect": "2:1", "min_quality": 0.99}
    given = {"known": KNOWN, "backend": backend}
    checked = [library.run(SCENE, threads=n, **given, **options).image for n in (1, 3)]
    assert np.array_equal(*checked)
    given["model"] = unchecked_model(backend)
    result = library.run(SCENE, threads=1, **given, **options)
    analysis = library.analyze(SCENE, threads=3, **given)
    crop = analysis.best_crop(**options)
    assert crop == result.crop
    assert crop.size[0] == 2 * crop.size[1]
    assert np.array_equal(analysis.fill(crop), result.image)


@pytest.mark.parametrize("quarters", [1, 2, -1])
def test_a_right_angle_moves_whole_pixels_anticlockwise(quarters):
    result = library.run(SCENE[:99, :150], rotate=90 * quarters)
    assert np.array_equal(result.image, np.rot90(SCENE[:99, :150], quarters))


def test_a_turn_fills_the_corners_that_a_crop_would_lose():
    filling, cropping = (library.run(SCENE, rotate=4, min_quality=q) for q in (0, 1))
    assert filling.known_kept == 1
    assert 0.75 < cropping.known_kept < 0.9
    x, y = sources(filling)
    beyond = (x < 0) | (x >= WIDTH) | (y < 0) | (y >= HEIGHT)
    assert np.array_equal(filling.filled_mask, beyond)
    assert filling.image[beyond].mean() == pytest.approx(128, abs=5)


def test_a_turn_beyond_the_frame_shows_the_fill_that_was_looked_at():
    turned = library.run(SCENE, known=KNOWN, rotate=4, min_quality=0)
    x, y = sources(turned)
    in_frame = (abs(x - WIDTH / 2) < WIDTH / 2 - 3) & (abs(y - HEIGHT / 2) < HEIGHT / 2 - 3)
    expected = seen(library.fill(SCENE, known=KNOWN)[..., 0], turned)
    assert abs(turned.image[..., 0] - expected)[turned.filled_mask & in_frame].mean() < 1


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_all_that_a_mesh_shows_of_the_gap_is_filled(dtype):
    bright = (SCENE // 4 + 150).astype(dtype) * KNOWN[..., None]
    result = warped(bright, rotate=9, min_quality=0.9, warp=30)
    assert result.filled_share > 0.02
    assert result.image.min() >= 140


def test_a_shape_is_upright_in_a_turned_result():
    alpha = library.run(SCENE, rotate=20, shape="ellipse", min_quality=1).image[..., 3]
    assert np.abs(alpha.astype(int) - alpha[::-1]).max() <= 1
    assert alpha.mean() / 255 == pytest.approx(np.pi / 4, abs=0.002)


def street(degrees):
    """Posts that converge upwards, before a horizon, turned anticlockwise."""
    posts = np.tanh(9 * np.sin((X - WIDTH / 2) / (1 + Y / 1500) / 9))
    picture = 128 + np.where(Y < 160, 50 * posts, -90) + GRAIN / 4
    return rotate(picture, degrees, reshape=False)[30:-30, 30:-30].astype(np.uint8)


@pytest.mark.parametrize("degrees", [-5.5, 0, 1.3])
def test_straightening_undoes_a_tilt(degrees):
    crop = library.analyze(street(degrees)).best_crop(straighten=True)
    assert crop.angle == pytest.approx(-degrees, abs=0.15)


@pytest.mark.parametrize("degrees", [-3, 1.5])
def test_straightening_finds_a_waterline_that_is_too_broken_to_be_a_line(degrees):
    below = Y - 140 + (X - WIDTH / 2) * np.tan(np.radians(degrees))
    hills = 50 + 25 * np.sin(X / 37) + 12 * np.sin(X / 13)
    shore = 45 * np.exp(-(below**2)) * (X % 14 < 8)
    land = (GRAIN / 2 + shore)[..., None] + (60, 80, 70)
    picture = np.where((hills > Y)[..., None], (150, 180, 230), land).clip(0, 255).astype(np.uint8)
    crop = library.analyze(picture, border="none").best_crop(straighten=True, min_quality=1)
    assert crop.angle == pytest.approx(-degrees, abs=0.3)


@pytest.mark.parametrize(
    "picture", [SCENE, np.hstack([street(4)[:, :200], street(-4)[:, :200][:, ::-1], street(-4)])]
)
def test_straightening_says_when_it_cannot_tell_and_changes_nothing(picture):
    # The ground between two tilts has a stitch's outline, and could be a grainy border.
    result = library.run(picture, straighten=True, border="none")
    assert np.array_equal(result.image, picture)
    assert result.crop.angle is None
    assert "not straightened" in result.notes[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"warp": 101}, "from 0 to 100"),
        ({"warp": np.nan}, "from 0 to 100"),
        ({"warp": None}, "must be a number"),
        ({"rotate": np.inf}, "from -360 to 360"),
        ({"rotate": 2, "straighten": True}, "finds the angle"),
        ({"warp": 50, "shape": "ellipse"}, "makes a rectangle"),
        ({"rotate": 2, "crop": (0, 0, 9, 9)}, "given crop"),
        ({"straighten": True, "wrap": True}, "would not meet"),
    ],
)
def test_a_senseless_request_is_refused_before_the_work(options, message):
    stages = set()
    with pytest.raises(OptionError, match=message):
        library.run(LANDSCAPE, progress=lambda stage, _: stages.add(stage), **options)
    assert not stages & {"predict", "crop", "fill"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "a.png", np.dstack([SCENE, KNOWN * np.uint8(255)]))
    return tmp_path


def test_the_command_suggests_a_warp_and_gives_its_mesh(folder):
    plain = panocrop("run", "a.png", "--min-quality", "1", "--json")
    assert "--warp auto would keep more" in plain.stderr
    assert "mesh" not in json.loads(plain.stdout)
    words = "run a.png -o b.png --min-quality 1 --warp 50 --json --report b.html"
    done = panocrop(*words.split())
    mesh, (height, width, _) = np.array(json.loads(done.stdout)["mesh"]), load("b.png").shape
    assert "--warp" not in done.stderr
    assert f"{width}x{height}, keeps" in done.stderr
    assert np.array_equal(mesh, warped().mapping.mesh)
    assert json.dumps(mesh[0, 9].round(1).tolist()).replace(" ", "") in "".join(
        (folder / "b.html").read_text("utf-8").split()
    )


def test_a_half_turn_of_a_whole_file_is_not_a_copy(folder):
    save(folder / "whole.png", SCENE)
    assert "turned by 180 degrees" in panocrop("run", "whole.png", "--rotate", "180").stderr
    assert np.array_equal(load("whole.panocrop.png"), SCENE[::-1, ::-1])


def test_a_warp_writes_no_gpano_tags(folder):
    library.run_file("a.png", "tagged.png", wrap=True, gpano=True, min_quality=0)
    assert b"FullPanoWidthPixels" in files.read("tagged.png").metadata.xmp
    done = library.run_file("tagged.png", "b.png", known=KNOWN, warp=50, min_quality=1)
    assert b"FullPanoWidthPixels" not in (folder / "b.png").read_bytes()
    assert b"FullPanoWidthPixels" not in (files.read("b.png").metadata.xmp or b"")
    assert any("GPano" in note for note in done.notes)
    with pytest.raises(OptionError, match="drop --gpano or --warp"):
        library.run_file("a.png", "c.png", wrap=True, gpano=True, warp=50)


def test_auto_is_the_recommended_warp(folder):
    done = panocrop("run", "a.png", "--min-quality", "1", "--warp", "auto", "--json")
    assert np.array_equal(json.loads(done.stdout)["mesh"], warped().mapping.mesh)
    assert warped(warp="auto").crop == warped().crop
    assert "a number or auto" in panocrop("run", "a.png", "--warp", "much").stderr


@pytest.mark.parametrize(
    "options",
    [
        {"shape": "ellipse"},
        {"crop": (0, 0, 200, 100)},
        {"wrap": True, "gpano": True},
        {"wrap": True, "extend": "sphere"},
    ],
)
def test_auto_does_not_warp_where_that_is_refused(folder, options):
    assert library.run_file("a.png", warp="auto", effort="fast", **options).crop.mesh is None


def test_auto_keeps_gpano_tags_unless_they_are_stripped(folder):
    library.run_file("a.png", "tagged.png", wrap=True, gpano=True, min_quality=0)
    options = {"known": KNOWN, "warp": "auto", "min_quality": 1}
    assert library.run_file("tagged.png", "b.png", **options).crop.mesh is None
    assert b"FullPanoWidthPixels" in files.read("b.png").metadata.xmp
    assert library.run_file("tagged.png", "c.png", strip=True, **options).crop.mesh is not None


def test_auto_keeps_geotiff_tags(folder):
    scale, tie = (33550, "d", 3, (2, 2, 0)), (33922, "d", 6, (0, 0, 0, 500, 900, 0))
    tifffile.imwrite("map.tif", SCENE, extratags=[scale, tie])
    done = library.run_file("map.tif", "b.tif", known=KNOWN, warp="auto", min_quality=1)
    assert done.crop.mesh is None
    assert files.read("b.tif").metadata.georeference is not None


@pytest.mark.parametrize("options", [{}, {"warp": 50, "rotate": 9, "min_quality": 0}])
def test_the_mapping_of_a_crop_is_that_of_its_result(options):
    result = library.run(SCENE, known=KNOWN, effort="fast", **options)
    mapping = pickle.loads(pickle.dumps(library.Mapping.of(result.crop)))
    assert (mapping.bounds, mapping.size) == (result.mapping.bounds, result.crop.size)
    assert mapping.to_input(3, 4) == result.mapping.to_input(3, 4)
    assert np.array_equal(mapping.carry(KNOWN), ~result.filled_mask)
