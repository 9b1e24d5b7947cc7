"""Work on many items at once."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from panocrop.values.calls import Watcher

T = TypeVar("T")
R = TypeVar("R")


def map_in_threads(
    work: Callable[[T], R],
    items: Sequence[T],
    stage: str,
    progress: Watcher | None,
    threads: int | None = None,
) -> list[R]:
    """`work` of each item, in their order. `progress` hears of it as `stage`."""
    results = []
    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        for result in pool.map(work, items):
            results.append(result)
            if progress:
                progress(stage, len(results) / len(items))
    return results
