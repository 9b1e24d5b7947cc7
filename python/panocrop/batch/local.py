"""Running a batch in this process: small files side by side, a huge one alone on all cores.

The cores are dealt out as slots, and a file takes slots in proportion to its pixels. So the pixels
in memory at any time are bounded by the slots, or are those of a single file.
"""

import math
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from panocrop.batch.attempt import attempt
from panocrop.batch.outcomes import Outcome
from panocrop.batch.tracker import WAKE, Tracker
from panocrop.files import limits, machine, reading
from panocrop.jobs.job import Job
from panocrop.pipeline.extension import extended_layout
from panocrop.values.calls import Token

# More runs larger files side by side, which hides their serial coding but takes memory.
PIXELS_PER_SLOT = 12_000_000
# There are no more slots than fit in memory at this size: twice the need of one full of float RGBA.
BYTES_PER_SLOT = 2 * (limits.WORK_BYTES + 33 * PIXELS_PER_SLOT)


def run_here(job: Job, tracker: Tracker) -> None:
    """Runs the tracker's tasks on the job's threads. An exception stops them all first."""
    cores = job.options["threads"] or machine.cores()
    slots = max(1, min(cores, machine.available_memory() // BYTES_PER_SLOT))
    running: dict[Future[Outcome], tuple[int, int]] = {}
    token = Token()

    def wait_until_free(wanted: int) -> None:
        while slots - sum(taken for _, taken in running.values()) < wanted:
            for future in wait(running, WAKE, FIRST_COMPLETED).done:
                index, _ = running.pop(future)
                tracker.record(index, future.result())

    with ThreadPoolExecutor(slots) as pool:
        try:
            for index, task in tracker.tasks.items():
                taken = slots_for(_pixels(task.input, job), slots, files=len(tracker.tasks))
                wait_until_free(taken)
                share = job.but(threads=cores * taken // slots)
                running[pool.submit(attempt, share, task, token.check)] = index, taken
            wait_until_free(slots)
        finally:
            token.cancel()


def slots_for(pixels: int, slots: int, files: int) -> int:
    """How many of `slots` a file takes. With few `files`, each takes more than its size needs."""
    needed = min(slots, max(1, math.ceil(pixels / PIXELS_PER_SLOT)))
    side_by_side = min(files, slots // needed)
    return slots // side_by_side


def _pixels(path: Path, job: Job) -> int:
    try:
        layout = extended_layout(reading.inspect(path).layout, job.for_input(path).options)
    except Exception:  # The job will report it.
        return 0
    return layout.width * layout.height
