"""What becomes of each pixel under a mask, and where a result's pixels lie in its input."""

import numpy as np
import pytest
from panoramas import load, panorama, photograph, save

import panocrop
from panocrop import OutputError, files
from panocrop.files import Metadata
from panocrop.files.metadata import gpano


def object_mask(image):
    mask = np.zeros(image.shape[:2], bool)
    mask[60:76, 100:130] = True
    return mask


def on_black(image):
    return np.where(image[..., 3:] > 250, np.maximum(image[..., :3], 30), 0)


@pytest.mark.parametrize("saved", [np.copy, on_black])
def test_run_removes_the_object_and_finishes_the_border(saved):
    image = saved(panorama())
    mask = object_mask(image)
    image[mask, :3] = 255, 0, 255
    result = panocrop.run(image, missing=mask, min_quality=0)
    assert np.array_equal(result.known, panocrop.analyze(image).known & ~mask)
    assert result.filled_share == pytest.approx(1 - result.mapping.carry(result.known).mean())
    assert not (result.image[..., :3] == (255, 0, 255)).all(axis=2).any()
    assert result.image.max(axis=2).min() > 0
    assert result.image.shape[2] == 3 or result.image[..., 3].min() == 255


def test_a_mask_of_the_border_itself_is_taken_as_it_is():
    image = on_black(panorama())
    missing = ~image.any(axis=2)
    x = image.shape[1] // 2
    top = missing[:, x].argmin()
    image[top : top + 4, x : x + 4] = 0  # A black bird that touches the border.
    assert np.array_equal(panocrop.analyze(image, missing=missing).known, ~missing)


def test_fill_leaves_other_transparency_alone():
    image = panorama()
    mask = object_mask(image)
    assert np.array_equal(panocrop.fill(image, missing=mask)[~mask], image[~mask])


def test_transparency_that_is_left_needs_a_format_with_alpha(tmp_path):
    path, mask = save(tmp_path / "a.png"), object_mask(panorama())
    with pytest.raises(OutputError, match="cannot hold transparency"):
        panocrop.fill_file(path, tmp_path / "b.jpg", missing=mask)
    assert panocrop.run_file(path, tmp_path / "b.jpg", missing=mask).output.exists()


def test_a_mask_that_replaces_nearly_everything_is_named():
    image = photograph()
    mask = object_mask(image)
    assert "the mask replaces 99%" in panocrop.analyze(image, known=mask).notes[0]
    assert panocrop.analyze(image, missing=mask).notes == ()


def test_the_mapping_leads_from_the_result_to_the_input():
    image = panorama()
    result = panocrop.run(image, aspect=1)
    rows, columns = np.nonzero(result.mapping.carry(result.known))
    x, y = np.array(result.mapping.to_input(columns + 0.5, rows + 0.5), int)
    assert result.crop.x > 0
    assert np.array_equal(result.image[rows, columns], image[y, x])


@pytest.mark.parametrize(("width", "full_height", "sphere"), [(201, 100, True), (200, 160, False)])
def test_run_follows_the_projection_that_the_file_states(tmp_path, width, full_height, sphere):
    """The sizes alone would say the opposite."""
    image = np.dstack([photograph()[:100, :width], np.full((100, width), 255, np.uint8)])
    image[:10, 10:] = 0
    tags = gpano.written(None, gpano.Placement(0, 0, width, 100, width, full_height))
    files.write(tmp_path / "a.png", image, Metadata(xmp=tags))
    panocrop.run_file(tmp_path / "a.png", tmp_path / "b.png", min_quality=0)
    assert np.array_equal(load(tmp_path / "b.png"), panocrop.fill(image, wrap=True, sphere=sphere))
