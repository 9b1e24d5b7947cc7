"""More canvas: what is filled and taken of it, and that positions and tags stay the input's."""

import json
import pickle

import numpy as np
import pytest
import tifffile
from editing import assert_replays, open_session, stroke
from panoramas import load, panorama, photograph, save
from panoramas import panocrop as command
from test_hugin import on_canvas
from test_metadata import QUICK, packet, placement
from test_tiff import KEYS, PLACEMENTS

import panocrop
from panocrop import InputError, OptionError, OutputError, Rect, files, fill_file, run_file
from panocrop.editor import miniature
from panocrop.editor.history import Change
from panocrop.files import Metadata, limits, scratch

PHOTO = photograph()[:100, :300]
AROUND, FRAME = (30, 5, 10, 10), Rect(-30, -30, 345, 140)
INPUT = np.s_[30:130, 30:330]


def kinds(result):
    return [note.kind for note in result.notes]


def room(rows):
    """These rows of a sphere of 240, seen from inside a room with striped walls."""
    bearing = (np.arange(480) + 0.5) / 240 * np.pi
    slope = np.tan((119.5 - np.arange(240)[rows, None]) / 240 * np.pi)
    sine, cosine = np.sin(bearing), np.cos(bearing)
    distance = 1 / np.max([sine / 2, -sine / 3, cosine / 4, -cosine / 2.5], axis=0)
    grey = 128 + 80 * np.sin(6 * (distance * slope).clip(-2, 3))
    grain = np.random.default_rng(0).normal(0, 4, (240, 480))[rows]
    return np.dstack([grey + grain] * 3).astype("u1")


def tagged(path, pixels, left, top, full_width, **more):
    height, width = pixels.shape[:2]
    sizes = {"width": width, "height": height, "full_width": full_width}
    tags = packet(left=left, top=top, full_height=full_width // 2, **sizes, **more)
    files.write(path, pixels, Metadata(xmp=tags))
    return path


@pytest.mark.parametrize(
    "image",
    [PHOTO, PHOTO[..., 0], PHOTO * np.uint16(257), PHOTO / 255, panorama()[20:120, :250]],
    ids=["RGB", "grey", "16-bit", "float64", "alpha"],
)
def test_fill_fills_all_of_it_around_the_unchanged_input(image):
    filled = panocrop.fill(image, extend=(30, 0, 10, 0), effort="fast")
    assert (filled.shape, filled.dtype) == ((140, *image.shape[1:]), image.dtype)
    known = panocrop.analyze(image, backend="smooth").known
    assert np.array_equal(filled[30:130][known], image[known])
    assert np.atleast_3d(filled)[:30].max(axis=2).min() > 0


@pytest.mark.parametrize(
    ("extend", "shape"),
    [(20, (120, 300)), ("20%", (120, 300)), ("0, 2.5,0,1", (100, 311)), (0, (100, 300))],
)
def test_one_value_is_the_top_and_four_go_round(extend, shape):
    assert panocrop.fill(PHOTO, extend=extend, **QUICK).shape[:2] == shape


def test_without_a_need_run_takes_none_of_it():
    plain, offered = (panocrop.run(panorama(), extend=by, effort="fast") for by in (None, AROUND))
    assert min(offered.crop.x, offered.crop.y) >= 0
    assert offered.known_kept == pytest.approx(plain.known_kept, abs=0.01)
    assert set(kinds(offered)) - set(kinds(plain)) >= {"not_extended"}
    fills = (result.analysis.fill(plain.crop, effort="fast") for result in (offered, plain))
    assert np.array_equal(*fills)


def test_a_subject_takes_just_what_it_needs_and_all_positions_are_the_input_s():
    result = panocrop.run(PHOTO, extend=AROUND, keep=["-4,-12,50,50"], min_quality=0, **QUICK)
    assert (tuple(result.crop), result.analysis.frame) == ((-4, -12, 304, 112), FRAME)
    assert result.crop.outline[0] == (-4, -12)
    assert result.conservative == Rect(0, 0, 300, 100)
    assert np.array_equal(result.image[12:, 4:], PHOTO[result.crop.slices])
    assert np.array_equal(result.analysis.image, PHOTO)
    assert result.known.shape == result.quality.shape == PHOTO.shape[:2]
    made_up = np.pad(np.zeros((100, 300), bool), ((12, 0), (4, 0)), constant_values=True)
    assert np.array_equal(result.filled_mask, made_up)
    for mapping in pickle.loads(pickle.dumps(result)).mapping, panocrop.Mapping.of(result.crop):
        assert mapping.to_input(0, 0) == (-4, -12)
        assert np.array_equal(mapping.carry(result.known), ~made_up)
    assert not {"no_border", "not_extended"} & set(kinds(result))


def test_a_ratio_takes_what_the_quality_allows():
    analysis = panocrop.analyze(PHOTO, extend=100)
    assert tuple(analysis.best_crop(aspect=2, min_quality=0)) == (0, -50, 300, 150)
    strict = analysis.best_crop(aspect=2, min_quality=1)
    assert (strict.y, strict.size) == (0, (200, 100))
    assert analysis.best_crop(aspect=4, min_quality=0).y >= 0


def test_masks_and_maps_have_the_input_s_size():
    hole = np.zeros((100, 300), bool)
    hole[40:50, 60:70] = True
    given = {"extend": AROUND, "missing": hole, "avoid": np.roll(hole, 30)} | QUICK
    result = panocrop.run(PHOTO, crop=FRAME, **given)
    assert np.array_equal(result.filled_mask[INPUT], hole)
    with pytest.raises(OptionError, match="crop -30,-30,345,140 holds gap that must not be"):
        panocrop.run(PHOTO, crop=FRAME, no_fill=hole, **given)
    with pytest.raises(InputError, match="300x100"):
        panocrop.fill(PHOTO, extend=AROUND, missing=np.zeros((140, 345), bool))
    analysis = panocrop.analyze(PHOTO, extend=(0, 0, 0, 200), backend="smooth")
    square = analysis.best_crop(aspect=1, min_quality=1, importance=[[1, 5, 1]])
    assert square.x == pytest.approx(100, abs=1)


@pytest.mark.parametrize(
    "options", [{"rotate": 3}, {"warp": 50, "min_quality": 0.999}, {"shape": "ellipse"}], ids=str
)
def test_a_warp_a_turn_and_a_shape_hold_a_subject_beyond_the_input(options):
    image, given = panorama(), {"extend": AROUND, "keep": [(120, -8, 10, 40)], **options}
    result = panocrop.run(image, effort="fast", **given)
    assert (result.crop.mesh is None) == ("shape" in options)
    assert -30 < result.crop.y <= -8
    rows, columns = np.indices(result.image.shape[:2]) + 0.5
    x, y = result.mapping.to_input(columns, rows)
    assert result.filled_mask[(abs(x - 125) < 4) & (abs(y + 4) < 3)].sum() > 35
    real = ~result.filled_mask & (result.image[..., 3] == 255)
    under = y[real].astype(int), x[real].astype(int)
    misfit, *a_pixel_off = (
        np.abs(np.roll(image, by, (0, 1))[under] - 1.0 * result.image[real]).mean()
        for by in [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
    )
    assert misfit < 0.7 * min(a_pixel_off)
    unchecked = panocrop.run(image, effort="fast", backend="paper", **given)
    assert np.array_equal(unchecked.analysis.fill(unchecked.crop, effort="fast"), unchecked.image)
    assert np.array_equal(
        panocrop.run(image, effort="fast", threads=1, **given).image, result.image
    )


def test_the_commands_take_it_and_say_where_the_frame_is(tmp_path):
    source, mask = save(tmp_path / "a.png", PHOTO), tmp_path / "mask.png"

    def told(name, *words):
        given = "--extend", "30,5,10,10", "--backend", "smooth", "--json", "--overwrite"
        report = json.loads(command(name, source, *given, *words).stdout)
        assert Rect(**report["frame"]) == FRAME
        assert not any("nothing was missing" in note for note in report["notes"])
        return report, load(report["output"])

    assert np.array_equal(told("fill", "--filled-mask", mask)[1][INPUT], PHOTO)
    assert np.count_nonzero(load(mask)) == 345 * 140 - 300 * 100
    quality = told("predict")[1]
    assert quality.shape[:2] == (140, 345)
    assert quality[INPUT].min() == 65535 > quality[:30].max()
    # It has the input's size, and is no copy of it.
    report, moved = told("run", "--crop", "-10,-20,300,100")
    assert Rect(**report["crop"]) == Rect(-10, -20, 300, 100)
    assert np.array_equal(moved[20:, 10:], PHOTO[:80, :290])


def test_a_batch_tells_one_extension_from_another(tmp_path):
    inputs = [save(tmp_path / name, PHOTO) for name in ("a.png", "b.png")]
    batches = [
        panocrop.fill_files(inputs, tmp_path / "out", extend=by, **QUICK) for by in (20, "20", 30)
    ]
    assert [result.size for result in batches[0].done] == [(300, 120)] * 2
    assert (len(batches[1].skipped), len(batches[2].failed)) == (2, 2)


@pytest.mark.parametrize("settings", [{}, {"rotate": 2}], ids=str)
def test_edits_carry_it_and_their_strokes_stay_on_the_input(tmp_path, monkeypatch, settings):
    monkeypatch.setattr(miniature, "PIXELS", 20_000)
    source = save(tmp_path / "a.png", PHOTO)
    session = open_session(source, extend=AROUND, effort="fast", **settings)
    session.change(Change(stroke=stroke("keep", 4, (100, -15))))
    assert session.preview().to_json()["crop"] == pytest.approx(
        session.exact().to_json()["crop"], abs=4
    )
    session.change(Change(stroke=stroke("remove", 3, (200, 50))))
    report = assert_replays(source, session.save("ask").output)
    assert -30 <= report.crop.y <= -19
    rows, columns = np.nonzero(report.filled_mask)
    x, y = panocrop.Mapping.of(report.crop).to_input(columns + 0.5, rows + 0.5)
    inside = (abs(x - 150) < 140) & (abs(y - 50) < 40)
    assert (x[inside].mean(), y[inside].mean()) == pytest.approx((200.5, 50.5), abs=0.5)
    again = run_file(source, tmp_path / "b.png", edits=session.history.edits, extend=0)
    assert again.frame is None


@pytest.mark.parametrize("way", PLACEMENTS)
def test_the_place_on_the_map_follows(tmp_path, way):
    tifffile.imwrite(tmp_path / "a.tif", PHOTO, extratags=PLACEMENTS[way] + KEYS)
    with tifffile.TiffFile(fill_file(tmp_path / "a.tif", extend=AROUND, **QUICK).output) as file:
        tags = file.geotiff_metadata
    corner = tags["ModelTiepoint"][3:5] if way == "scale" else tags["ModelTransformation"]
    assert list(corner if way == "scale" else np.ravel(corner)[3:8:4]) == [985, 2007.5]


def test_gpano_tags_follow_as_far_as_the_sphere_goes(tmp_path):
    source = tagged(tmp_path / "a.png", PHOTO, left=10, top=40, full_width=600)
    output = fill_file(source, extend=AROUND, **QUICK).output
    assert placement(output) == [580, 10, 345, 140, 600, 300]
    for extend, words in [
        (41, "40% at the top"),
        ((0, 0, 161, 0), "160% at the bottom"),
        ((0, 60, 0, 60), "100% at the sides"),
    ]:
        with pytest.raises(OptionError, match=words):
            fill_file(source, tmp_path / "b.png", extend=extend, **QUICK)


@pytest.mark.parametrize("call", [run_file, fill_file])
@pytest.mark.parametrize("rows", [slice(40, 140), slice(105, 190)], ids=["high", "low"])
def test_a_sphere_is_closed_about_the_horizon_that_the_picture_shows(tmp_path, call, rows):
    source, given = save(tmp_path / "a.png", room(rows)), {"wrap": True, "overwrite": True} | QUICK
    result = call(source, extend="sphere", strip=True, **given)
    sphere, top = load(result.output), -result.frame.y
    assert placement(result.output) == [0, 0, 480, 240, 480, 240]
    assert top == pytest.approx(rows.start, abs=2)
    assert np.array_equal(sphere[top:][: len(room(rows))], room(rows))
    assert np.ptp(sphere[[0, -1]], axis=1).max() <= 3
    assert any(f"not on row {120 - top}," in note for note in result.notes)

    assert placement(fill_file(source, gpano=True, **given).output)[1] == top
    result = call(source, extend="sphere", horizon=50, **given)
    assert result.frame.y == -70
    assert "horizon_guessed" not in kinds(result)


def test_tags_give_the_horizon_before_the_picture_does(tmp_path):
    source = tagged(tmp_path / "a.png", room(slice(40, 140)), left=7, top=90, full_width=480)
    result = fill_file(source, extend="sphere", **QUICK)
    assert (result.frame.y, result.notes) == (-90, ())
    assert placement(result.output) == [7, 0, 480, 240, 480, 240]
    whole = fill_file(result.output, tmp_path / "b.png", extend="sphere", **QUICK)
    assert whole.output.read_bytes() == result.output.read_bytes()

    source = on_canvas(tmp_path / "a.tif", 15, (33301, "I", 1, 80))
    assert fill_file(source, extend="sphere", wrap=True, **QUICK).frame == Rect(0, -35, 240, 120)


def test_a_circle_gains_rows_and_its_tags_follow(tmp_path):
    source = save(tmp_path / "a.png", room(slice(40, 140)))
    result = fill_file(source, extend=20, wrap=True, gpano=True, horizon=80, **QUICK)
    assert placement(result.output) == [0, 20, 480, 120, 480, 240]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"extend": -5}, "from 0 to 1000"),
        ({"extend": "nan"}, "from 0 to 1000"),
        ({"extend": 1e300}, "from 0 to 1000"),
        ({"extend": "1,2"}, "TOP,RIGHT,BOTTOM,LEFT"),
        ({"extend": "ball"}, "or sphere"),
        ({"extend": True}, "or sphere"),
        ({"extend": "sphere"}, "360-degree"),
        ({"extend": "sphere", "wrap": True, "aspect": 3}, "whole sphere"),
        ({"extend": "sphere", "wrap": True, "horizon": 99}, "from 25 to 75"),
        ({"extend": AROUND, "wrap": True}, "no left or right"),
        ({"extend": 10, "horizon": 50}, "--extend sphere"),
        ({"extend": 10, "crop": (0, -11, 9, 9)}, "0,-11,9,9 reaches outside .* 0,-10,300,110"),
        ({"keep": [(0, -1, 9, 9)]}, "reaches outside the 300x100 picture"),
    ],
    ids=str,
)
def test_what_makes_no_sense_is_refused(tmp_path, options, words):
    with pytest.raises(OptionError, match=words):
        panocrop.run(PHOTO, **options, **QUICK)
    with pytest.raises(OptionError, match=words):
        run_file(save(tmp_path / "a.png", PHOTO), **options, **QUICK)


def test_a_cylinder_and_a_tall_circle_are_no_spheres(tmp_path):
    source = tagged(tmp_path / "a.png", PHOTO, 0, 0, 300, ProjectionType="cylindrical")
    with pytest.raises(OptionError, match="is cylindrical"):
        fill_file(source, extend="sphere")
    with pytest.raises(OptionError, match="too tall"):
        panocrop.fill(PHOTO[:, :150], extend="sphere", wrap=True)


def test_the_limits_hold_for_the_extended_picture(tmp_path, monkeypatch):
    source = save(tmp_path / "a.png", PHOTO)
    with pytest.raises(InputError, match=r"extended to 300x200.*limit of 50,000"):
        fill_file(source, extend=100, max_pixels=50_000)
    wide = save(tmp_path / "wide.png", np.zeros((2, 9000, 3), "u1"))
    with pytest.raises(OutputError, match="cannot hold 18000x2"):
        fill_file(wide, tmp_path / "a.webp", extend=(0, 100, 0, 0))
    monkeypatch.setattr(limits, "available_memory", lambda: 50_000_000)
    monkeypatch.setattr(scratch.Scratch, "room", lambda _: 0)
    assert fill_file(source, extend=10, **QUICK).size == (300, 110)
    for call, picture in (fill_file, source), (panocrop.fill, PHOTO):
        source.with_suffix(".panocrop.png").unlink(missing_ok=True)
        with pytest.raises(InputError, match=r"GB of memory.*extend it less"):
            call(picture, extend=1000)
