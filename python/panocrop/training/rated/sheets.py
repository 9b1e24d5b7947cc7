"""Shuffled sheets of numbered squares to rate. They show neither the mask nor the truth."""

import io
from collections.abc import Sequence
from itertools import chain, product
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from panocrop import files
from panocrop.training.rated.stitches import Folders, Stitch, map_stitches
from panocrop.training.rated.table import Square, shuffled
from panocrop.training.windows import window_side
from panocrop.values.calls import Watcher

TILE, GUTTER, COLUMNS, ROWS = 290, 4, 5, 4
SURROUNDINGS = 2.5  # A tile's side, in squares. More shows the context, and less the detail.
MARK = 9  # The length of the marks at a square's corners.


def write_sheets(
    folder: Path, folders: Folders, squares: Sequence[Square], progress: Watcher
) -> None:
    """Fill the stitches of `squares`, and draw them in `folder` as 000.png and so on."""

    def draw(stitch: Stitch, own: list[Square]) -> list[Image.Image]:
        filled = Image.fromarray(stitch.filled[stitch.crop.slices])
        return [_tile(filled, stitch, square) for square in own]

    tiles = list(chain(*map_stitches(draw, folders, squares, progress)))
    rows, step, font = shuffled(len(tiles)), TILE + GUTTER, ImageFont.load_default(15)
    for page, first in enumerate(range(0, len(rows), COLUMNS * ROWS)):
        sheet = Image.new("RGB", (COLUMNS * step, ROWS * step))
        pen, places = ImageDraw.Draw(sheet), product(range(ROWS), range(COLUMNS))
        for number, (down, across) in zip(range(first, len(rows)), places, strict=False):
            x, y = across * step, down * step
            sheet.paste(tiles[rows[number]], (x, y))
            pen.rectangle((x + 120, y, x + 170, y + 15), "black")
            pen.text((x + 145, y + 8), str(number), "yellow", font, "mm")
        data = io.BytesIO()
        sheet.save(data, "PNG", compress_level=1)
        files.write_atomically(folder / f"{page:03}.png", data.getvalue(), overwrite=False)


def _tile(filled: Image.Image, stitch: Stitch, square: Square) -> Image.Image:
    """The square in its surroundings, with its corners marked."""
    reach = min(round(SURROUNDINGS * window_side(stitch.known)), *filled.size)
    left, top = square.x - stitch.crop.x, square.y - stitch.crop.y
    right, bottom = left + square.width, top + square.height
    x = min(max((left + right - reach) // 2, 0), filled.width - reach)
    y = min(max((top + bottom - reach) // 2, 0), filled.height - reach)
    tile = filled.resize((TILE, TILE), Image.Resampling.BICUBIC, (x, y, x + reach, y + reach))
    corners = product(((left, MARK), (right, -MARK)), ((top, MARK), (bottom, -MARK)))
    for (column, across), (row, down) in corners:
        u, v = (min(at * TILE // reach, TILE - 1) for at in (column - x, row - y))
        ImageDraw.Draw(tile).line([(u + across, v), (u, v), (u, v + down)], "magenta", 2)
    return tile
