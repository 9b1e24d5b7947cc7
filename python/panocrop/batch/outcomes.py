"""What becomes of each input of a batch."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from panocrop.errors import PanocropError, describe
from panocrop.jobs import FileResult
from panocrop.jobs.preview import Preview


@dataclass(frozen=True)
class Skipped:
    """An input whose output exists already, and is what the job would make. Or a rejected one."""

    input: Path
    output: Path
    preview: Preview | None = field(default=None, repr=False)
    rejected: bool = False
    """Whether the edits beside it reject it, so that nothing was written."""

    def to_json(self) -> dict[str, object]:
        if self.rejected:
            return {"input": str(self.input), "skipped": True, "rejected": True}
        return {"input": str(self.input), "output": str(self.output), "skipped": True}


@dataclass(frozen=True)
class Failed:
    """An input for which nothing was written."""

    input: Path
    error: BaseException

    @property
    def message(self) -> str:
        """One line that names the input and the cause."""
        cause = str(self.error)
        if not isinstance(self.error, PanocropError):
            cause = describe(self.error).rstrip(":")
        return cause if str(self.input) in cause else f"{self.input}: {cause}"

    @property
    def cause(self) -> str:
        """The same for a page, which names the input already."""
        return self.message.removeprefix(f"{self.input}: ")

    def to_json(self) -> dict[str, object]:
        return {"input": str(self.input), "error": self.message}


Outcome: TypeAlias = FileResult | Skipped | Failed


@dataclass(frozen=True)
class Batch:
    """The outcomes of a batch, in the order of its inputs."""

    outcomes: tuple[Outcome, ...]

    @property
    def done(self) -> list[FileResult]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, FileResult)]

    @property
    def skipped(self) -> list[Skipped]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Skipped)]

    @property
    def failed(self) -> list[Failed]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Failed)]
