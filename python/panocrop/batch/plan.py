"""From files and folders to a list of tasks, of which none writes over an input or another."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from panocrop.batch.listing import Found, is_one_file, list_pictures
from panocrop.batch.outcomes import Failed
from panocrop.errors import OptionError, OutputError
from panocrop.files import formats
from panocrop.files.atomic import StrPath
from panocrop.files.naming import identity, is_folder, map_path
from panocrop.jobs.job import Job
from panocrop.values.options import masks_in


@dataclass(frozen=True)
class Task:
    input: Path
    output: Path
    filled_mask: Path | None = None

    def absolute(self) -> "Task":
        mask = self.filled_mask and self.filled_mask.absolute()
        return Task(self.input.absolute(), self.output.absolute(), mask)


def plan(
    inputs: Sequence[Path], output: StrPath | None, job: Job, *, recursive: bool
) -> list[Task | Failed]:
    """For each picture among `inputs`, the work to do or the reason for doing none."""
    destination = _destination(inputs, output)
    masks = _destination(inputs, job.options["filled_mask"])
    given = masks_in(job.options).values()
    ours = [path for path in (*given, destination, masks) if isinstance(path, str | os.PathLike)]

    def task_for(found: Found) -> Task:
        output = job.output_for(found.input, _mirrored(destination, found))
        if destination and is_folder(destination) and _share_a_folder(output, found.input):
            raise OptionError(
                f"{output.parent} holds the input {found.input.name}; give a batch another folder, "
                "or none to write NAME.panocrop.EXT beside each input"
            )
        mask = map_path(found.input, _mirrored(masks, found), kind="filled") if masks else None
        return Task(found.input, output, mask)

    pictures = list_pictures(inputs, recursive=recursive, leave_out=map(Path, ours))
    steps = [task_for(one) if isinstance(one, Found) else one for one in pictures]
    return _without_clashes(steps, in_place=job.options["in_place"])


def _without_clashes(steps: list[Task | Failed], *, in_place: bool) -> list[Task | Failed]:
    """Drops the tasks that repeat an earlier one, and fails those that would write its files."""
    sources = {identity(step.input): step.input for step in steps}
    writers: dict[Hashable, Path] = {}
    checked: list[Task | Failed] = []
    for step in steps:
        if isinstance(step, Failed):
            checked.append(step)
            continue
        source = identity(step.input)
        targets = {identity(path): path for path in (step.output, step.filled_mask) if path}
        if identity(step.output) in writers and identity(writers[identity(step.output)]) == source:
            continue
        causes = [
            f"{path} is the output of {writers[target]}; rename one, or run it on its own"
            if target in writers
            else f"{path} is the input {sources[target]}; use another folder"
            for target, path in targets.items()
            if target in writers or (target in sources and not (in_place and target == source))
        ]
        if causes:
            checked.append(Failed(step.input, OutputError(f"{step.input}: {causes[0]}")))
        else:
            writers |= dict.fromkeys(targets, step.input)
            checked.append(step)
    return checked


def _destination(inputs: Sequence[Path], output: StrPath | None) -> str | None:
    """`output` as a job takes it. For a batch a folder needs no closing slash."""
    if output is None:
        return None
    name = os.fspath(output)
    if is_folder(name):
        return name
    if Path(name).suffix.lower() not in formats.SUFFIXES and not os.path.lexists(name):
        return os.path.join(name, "")  # noqa: PTH118 - a Path drops the slash
    if not is_one_file(inputs):
        raise OptionError(f"{name} is one file, but a batch writes many; give a folder")
    return name


def _mirrored(destination: str | None, found: Found) -> str | None:
    """The folder under `destination` that stands for the picture's own."""
    if destination is None or not found.subfolder.parts:
        return destination
    return os.path.join(destination, found.subfolder, "")  # noqa: PTH118


def _share_a_folder(a: Path, b: Path) -> bool:
    return identity(a.parent) == identity(b.parent)
