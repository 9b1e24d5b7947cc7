"""How soon the editor's page shows a change, in headless Chromium. Prints Markdown.

Give it a large photograph. It needs the `edit` extra, chromium and chromedriver.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from formats import RUN, cost
from scale import outline
from selenium import webdriver

from panocrop import files
from panocrop.editor.folder import Folder
from panocrop.editor.server import listen, serving
from panocrop.editor.window import Window
from panocrop.files.display import as_rgb8
from panocrop.files.reading import inspect

REPEATS = 5

HELPERS = """
const { change, undo, session } = await import("./session.js");
const { redraw, viewport } = await import("./stage.js");
const frame = () => new Promise(requestAnimationFrame);
async function exact() {
  do await frame(); while (!session.settled || document.body.dataset.status !== "exact");
}
await exact();
"""

# The seconds until a change is first drawn, and until every tile in sight is exact.
DELAYS = """
const start = performance.now(), seconds = () => (performance.now() - start) / 1000;
await change(arguments[0]);
await frame();
const first = seconds();
await exact();
const delays = [first, seconds()];
await undo();
await exact();
return delays;
"""

# The milliseconds between frames while zooming from the whole picture to 1:1, and then panning.
FRAMES = """
const times = [await frame()], { width, height } = viewport.space, from = viewport.zoom;
for (let step = 0; step < 180; step++) {
  const zoom = from ** Math.max(1 - step / 60, 0);
  viewport.look([width / 2 + 15 * Math.max(step - 60, 0), height / 2], zoom);
  redraw();
  times.push(await frame());
}
return times.slice(1).map((time, index) => time - times[index]);
"""


def changes(width: int, height: int, turn: int) -> dict[str, dict[str, Any]]:
    """They differ with `turn`, so that none is answered from what the last one left."""

    def stroke(brush: str, x: float, y: float, length: float = 0.1) -> dict[str, Any]:
        points = [(round(width * at), round(height * y) + turn) for at in (x, x + length)]
        return {"stroke": {"brush": brush, "radius": width // 60, "points": points}}

    return {
        "An edge": {"edges": {"left": width // 10 + turn}},
        "Fill again": stroke("refill", 0.02, 0.02),
        "Remove": stroke("remove", 0.4, 0.7),
        "Never copy": stroke("avoid", 0.4, 0.7),
        "The threshold": {"settings": {"min_quality": 0.99}},
        "The angle": {"settings": {"rotate": 2}},
        "Warp 50": {"settings": {"warp": 50}},
        "Warp 100": {"settings": {"warp": 100}},
    }


def chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in ("--headless=new", "--no-sandbox", "--window-size=1440,900"):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def in_page(browser: webdriver.Chrome, script: str, *arguments: object) -> list[float]:
    return list(browser.execute_script(f"return (async () => {{{HELPERS}{script}}})()", *arguments))


def measure(path: Path, repeats: int) -> None:
    run = cost(*RUN, path).seconds
    window, layout = (
        Window(Folder([path], None, {"warp": 0, "no_edits": True})),
        inspect(path).layout,
    )
    width, height = layout.width, layout.height
    with chromium() as browser, listen() as listener, serving(window, listener) as address:
        browser.set_script_timeout(300)
        browser.get(address)
        print(
            f"| Change | first shown | exact | first over `run` ({run:.1f} s) |\n|---|---|---|---|"
        )
        for name in changes(width, height, 0) if repeats else ():
            asked = (changes(width, height, turn)[name] for turn in range(repeats))
            delays = [in_page(browser, DELAYS, change) for change in asked]
            first, exact = map(median, zip(*delays, strict=True))
            print(f"| {name} | {first:.2f} | {exact:.2f} | {first / run:.2f} |")
        usual, slow = np.percentile(in_page(browser, FRAMES), [50, 95])
        print(f"\nZooming and panning: {usual:.0f} ms a frame, and {slow:.0f} for the slowest 5%.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--megapixels", type=float, default=20)
    parser.add_argument("--repeats", type=int, default=REPEATS, help="0 only zooms and pans")
    arguments = parser.parse_args()
    photo = as_rgb8(files.read(arguments.photo).pixels)
    scale = (arguments.megapixels * 1e6 / photo[..., 0].size) ** 0.5
    rgb = files.resized(photo, (round(photo.shape[0] * scale), round(photo.shape[1] * scale)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "panorama.tif")
        files.write(path, np.dstack([rgb, outline(rgb.shape, 0) * np.uint8(255)]))
        measure(path, arguments.repeats)


if __name__ == "__main__":
    main()
