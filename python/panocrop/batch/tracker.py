"""Keeping count of the tasks of a batch."""

from collections.abc import Callable, Sequence

from panocrop.batch.outcomes import Batch, Outcome
from panocrop.batch.plan import Task
from panocrop.values.calls import Watcher

WAKE = 0.1
"""Seconds between looks for Ctrl-C, which does not end a wait on every system."""


class Tracker:
    """Takes outcomes as they come, and passes them on in the order of the inputs."""

    def __init__(
        self,
        steps: Sequence[Task | Outcome],
        progress: Watcher | None,
        on_outcome: Callable[[Outcome], object] | None,
    ) -> None:
        self.tasks = {index: step for index, step in enumerate(steps) if isinstance(step, Task)}
        self._waiting = {i: step for i, step in enumerate(steps) if not isinstance(step, Task)}
        self._passed: list[Outcome] = []
        self._finished = 0
        self._progress, self._on_outcome = progress, on_outcome
        self._advance()

    def record(self, index: int, outcome: Outcome) -> None:
        self._waiting[index] = outcome
        self._finished += 1
        self._advance()

    def close(self) -> Batch:
        """Passes on what still waits for an earlier task, as after an interrupt."""
        for index in sorted(self._waiting):
            self._pass_on(index)
        return Batch(tuple(self._passed))

    def _advance(self) -> None:
        while len(self._passed) in self._waiting:
            self._pass_on(len(self._passed))
        if self._progress and self.tasks:
            total = len(self.tasks)
            self._progress(f"{self._finished} of {total} files", self._finished / total)

    def _pass_on(self, index: int) -> None:
        outcome = self._waiting.pop(index)
        self._passed.append(outcome)
        if self._on_outcome:
            self._on_outcome(outcome)
