"""How the editor bears a large folder, in headless Chromium on Linux. Prints Markdown.

Give it a folder of panoramas, which are copied until there are enough. It needs the `edit`
extra, chromium and chromedriver.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np
from editor import chromium
from selenium.webdriver.support.wait import WebDriverWait

from panocrop.batch.listing import list_pictures

IS_SHOWN = "return [...document.querySelectorAll('.card img')].some((image) => image.naturalWidth)"
PREPARED = "return document.querySelectorAll('.card img').length"

# The seconds from a step to the frame after the one that draws the next picture.
STEPS = """return (async () => {
  const { folder, show, step } = await import("./folder.js");
  const { stage } = await import("./stage.js");
  const frame = () => new Promise(requestAnimationFrame), delays = [];
  show(folder.order[0], "picture");
  for (let count = 0; count < arguments[0]; count++) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const start = performance.now();
    step(1);
    do await frame(); while (!stage.view);
    await frame();
    delays.push((performance.now() - start) / 1000);
  }
  return delays;
})()"""


def usage(process: int) -> tuple[float, float]:
    """Its CPU seconds so far, and the most megabytes that it has held."""
    times = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    peak = Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]
    return sum(map(int, times)) / os.sysconf("SC_CLK_TCK"), int(peak) / 1000


def measure(folder: str, prepared: int) -> None:
    command = [sys.executable, "-m", "panocrop", folder, "--no-browser"]
    with chromium() as browser:
        browser.set_script_timeout(600)
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as editor:
            try:
                assert editor.stdout
                browser.get(editor.stdout.readline().strip())
                WebDriverWait(browser, 60, 0.05).until(lambda _: browser.execute_script(IS_SHOWN))
                print("| Prepared | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|")
                for count in (1, prepared // 2, prepared):
                    while browser.execute_script(PREPARED) < count:
                        time.sleep(1)
                    cpu, peak = usage(editor.pid)
                    print(
                        f"| {count} | {time.perf_counter() - start:.1f} | {cpu:.1f} | {peak:.0f} |"
                    )
                delays = browser.execute_script(STEPS, min(prepared - 1, 20))
                usual, worst = np.median(delays), max(delays)
                print(f"\nA prepared neighbour shows in {usual:.2f} s, and {worst:.2f} at worst.")
                print(f"With those in hand, the peak is {usage(editor.pid)[1]:.0f} MB.")
            finally:
                editor.send_signal(signal.SIGTERM)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("panoramas", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--prepared", type=int, default=40, help="so many are waited for")
    arguments = parser.parse_args()
    paths = cycle(found.input for found in list_pictures([arguments.panoramas]))
    with tempfile.TemporaryDirectory() as folder:
        for number, path in zip(range(arguments.count), paths, strict=False):
            Path(folder, f"{number:04}{path.suffix}").write_bytes(path.read_bytes())
        measure(folder, arguments.prepared)


if __name__ == "__main__":
    main()
