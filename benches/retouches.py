"""What a slider of the editor costs after many retouches. Prints Markdown.

Give it a large photograph.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scale import outline

from panocrop import _core, files
from panocrop.editor.layouts import Replayer
from panocrop.files.display import as_rgb8
from panocrop.pipeline.gap import scene_of
from panocrop.values.edits import Edits
from panocrop.values.options import settled

MOVES: dict[str, dict[str, float]] = {
    "Opening": {"warp": 40},
    "The threshold": {"warp": 40, "min_quality": 0.99},
    "The warp": {"warp": 50, "min_quality": 0.99},
    "The angle": {"warp": 50, "min_quality": 0.99, "rotate": 2},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--retouches", type=int, default=250)
    arguments = parser.parse_args()
    photo = as_rgb8(files.read(arguments.photo).pixels)
    known, options = outline(photo.shape, 0), settled({})
    scene = scene_of(np.dstack([photo, known * np.uint8(255)]), options, _core.Call(None))
    places = np.random.default_rng(0).permutation(np.argwhere(known[::50, ::50]) * 50).tolist()
    strokes = [
        {"brush": "remove", "radius": 20, "points": [[x, y], [x + 30, y + 10]]}
        for y, x in places[: arguments.retouches]
    ]
    replayers, edits = [Replayer(scene, options) for _ in range(2)], Edits.begin(scene, options)

    def seconds(replayer: Replayer, edits: Edits) -> float:
        start = time.process_time()
        replayer.layout(edits)
        return time.process_time() - start

    print("| Change | Processor seconds | Over those with no retouch |\n|---|---|---|")
    for name, settings in MOVES.items():
        moved = replace(edits, settings=edits.settings | settings)
        plain, retouched = map(seconds, replayers, [moved, replace(moved, strokes=strokes)])
        print(f"| {name} | {retouched:.1f} | {retouched / plain:.1f} |")


if __name__ == "__main__":
    main()
