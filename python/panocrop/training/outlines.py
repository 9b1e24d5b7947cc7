"""Outlines like those a stitcher leaves, to cut out of whole photographs.

An outline is the union of a few overlapping frames of a hand-held camera, projected on a plane
(bow-ties, keystones and steps) or on a cylinder (scallops and arches).
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from panocrop import files
from panocrop.arrays import Floats, Mask
from panocrop.errors import InputError
from panocrop.training.resample import linear, resample
from panocrop.values.masks import as_mask

MISSING_SHARES = (0.07, 0.30)  # Of the frame. Real stitches mostly lie between these.
GRID = (150, 240)  # Frames are traced on this grid: a finer one gives sharper corners, slowly.
WIDEST_PLANE = 1.1  # Radians from the centre beyond which nobody projects on a plane.
HOLE_RADII = (0.025, 0.09)  # Of the picture's mean side.


@dataclass(frozen=True)
class Shoot:
    """The frames of one panorama. Directions are x to the right, y down and z ahead."""

    rotations: Floats
    """For each frame, the matrix that turns the camera's directions into the panorama's."""
    half_size: tuple[float, float]
    """Half a frame's width and height, one unit ahead of the camera."""
    planar: bool

    def margins(self) -> Floats:
        """For each frame, how far inside it each point of GRID lies. That spans all of them."""
        across, down = self._project(self._rims())
        u, v = np.meshgrid(_centres(across, GRID[1]), _centres(down, GRID[0]))
        ray = (u, v, np.ones_like(u)) if self.planar else (np.sin(u), v, np.cos(u))
        seen = np.dstack(ray).reshape(-1, 3) @ self.rotations
        inside = seen[..., 2:] * self.half_size - np.abs(seen[..., :2])
        margins: Floats = np.minimum(inside[..., 0], inside[..., 1]).reshape(-1, *GRID)
        return margins

    def is_plausible(self) -> bool:
        x, _, z = self._rims()
        return bool(np.abs(np.arctan2(x, z)).max() < (WIDEST_PLANE if self.planar else 3))

    def _rims(self) -> Floats:
        """Directions along the edges of every frame: 3 x points."""
        x, y = (grid.ravel() for grid in np.mgrid[-1:1:17j, -1:1:17j])
        points = np.stack([x * self.half_size[0], y * self.half_size[1], np.ones_like(x)])
        return np.hstack(list(self.rotations @ points))

    def _project(self, directions: Floats) -> tuple[Floats, Floats]:
        x, y, z = directions
        return (x / z, y / z) if self.planar else (np.arctan2(x, z), y / np.hypot(x, z))


def stitch_outline(size: tuple[int, int], random: np.random.Generator) -> Mask:
    """The known mask of a made-up panorama of `size` (height, width)."""
    return outline_of(frame_margins(random), size)


def frame_margins(random: np.random.Generator) -> Floats:
    """The `Shoot.margins` of a made-up panorama."""
    while True:
        shoot = _shoot(random)
        if shoot.is_plausible():
            margins = shoot.margins()
            if MISSING_SHARES[0] <= (margins.max(axis=0) <= 0).mean() <= MISSING_SHARES[1]:
                return margins


def outline_of(margins: Floats, size: tuple[int, int]) -> Mask:
    return resample(margins.max(axis=0), size, linear) > 0


def with_holes(known: Mask, random: np.random.Generator) -> Mask:
    """`known` less one to three blobs, as when an object is removed or a frame was skipped."""
    known = known.copy()
    y, x = np.ogrid[: known.shape[0], : known.shape[1]]
    for _ in range(random.integers(1, 4)):
        centre = random.uniform(0.2, 0.8, 2) * known.shape
        radius = random.uniform(*HOLE_RADII) * known.size**0.5
        for _ in range(3):
            row, column = (centre + random.normal(0, radius / 2, 2)).tolist()
            tall, wide = (radius * random.uniform(0.4, 1.1, 2)).tolist()
            known &= ((y - row) / tall) ** 2 + ((x - column) / wide) ** 2 > 1
    return known


def read_outline(path: Path) -> Mask:
    """A user's own outline, in which white is known."""
    pixels = files.read(path).pixels
    known = as_mask(pixels, None, f"outline {path}", threads=1)
    if not 0.25 <= known.mean() <= 0.99:
        raise InputError(
            f"{path}: {known.mean():.0%} of this outline is white; "
            "white marks what is known, and must cover from 25% to 99%"
        )
    return known


def _shoot(random: np.random.Generator) -> Shoot:
    planar = bool(random.random() < 0.5)
    half_width = random.uniform(0.15, 0.55)
    half_height = half_width * random.choice([2 / 3, 3 / 4, 4 / 3, 3 / 2])
    columns, rows = random.integers(2, 5 if planar else 8), random.choice([1, 1, 1, 2])
    step = 2 * np.arctan([half_width, half_height]) * random.uniform(0.45, 0.75)
    column, row = np.divmod(np.arange(columns * rows), rows)
    shake = random.normal(0, random.uniform(0.01, 0.08), (3, len(row)))
    yaw = (column - column.mean() + random.normal(0, 0.3)) * step[0] + shake[0] * half_width
    pitch = (row - row.mean()) * step[1] + 1.5 * shake[1] * half_height
    pitch += random.normal(0.08, 0.14) + yaw * random.normal(0, 0.04)  # People aim up, and drift.
    angles = np.column_stack([yaw, pitch, 0.4 * shake[2] + random.normal(0, 0.02)])
    return Shoot(Rotation.from_euler("YXZ", angles).as_matrix(), (half_width, half_height), planar)


def _centres(values: Floats, count: int) -> Floats:
    """The centres of `count` equal cells that span `values`."""
    centres: Floats = values.min() + np.ptp(values) * (np.arange(count) + 0.5) / count
    return centres
