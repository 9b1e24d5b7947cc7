"""From files and folders to a list of tasks, of which no two write to one file."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from panocrop.batch.outcomes import Failed, Skipped
from panocrop.errors import InputError, OptionError, OutputError
from panocrop.files import formats
from panocrop.files.atomic import StrPath
from panocrop.files.naming import MARK, is_folder
from panocrop.jobs.job import Job


@dataclass(frozen=True)
class Task:
    input: Path
    output: Path


def plan(inputs: Sequence[Path], output: StrPath | None, job: Job) -> list[Task | Skipped | Failed]:
    """For each picture among `inputs`, the work to do or the reason for doing none."""
    if (
        job.files.filled_mask is not None
        and not is_one_file(inputs)
        and not is_folder(job.files.filled_mask)
    ):
        raise OptionError("a batch writes a filled mask for each file; give a folder, ending in /")
    destination, overwrite = _destination(inputs, output), job.files.overwrite
    masks = [
        mask for mask in job.options.scene.masks.values() if isinstance(mask, str | os.PathLike)
    ]
    found = [
        Task(picture, job.output_for(picture, destination))
        if isinstance(picture, Path)
        else picture
        for picture in list_pictures(inputs, leave_out=map(Path, masks))
    ]
    tasks = {
        task: (_identity(task.input), _identity(task.output))
        for task in found
        if isinstance(task, Task)
    }
    sources = {source for source, _ in tasks.values()}
    endangered = {target for source, target in tasks.values() if source != target} & sources

    steps: list[Task | Skipped | Failed] = []
    writers: dict[str, Task] = {}
    seen = set()
    for task in found:
        if isinstance(task, Failed):
            steps.append(task)
        elif tasks[task] not in seen:
            seen.add(tasks[task])
            _, target = tasks[task]
            first = writers.setdefault(target, task)
            steps.append(_step(task, first, overwrite=overwrite, onto_input=target in endangered))
    return steps


def _step(task: Task, first: Task, *, overwrite: bool, onto_input: bool) -> Task | Skipped | Failed:
    """What to do about `task`, given the first task that has the same output."""
    if onto_input and overwrite:
        cause = f"{task.output} is an input, and also the output of another; use another folder"
    elif task is not first and not onto_input:
        cause = f"{task.output} is the output of {first.input}; rename one, or run it on its own"
    elif os.path.lexists(task.output) and not overwrite:
        return Skipped(task.input, task.output)
    else:
        return task
    return Failed(task.input, OutputError(f"{task.input}: {cause}"))


def is_one_file(inputs: Sequence[Path]) -> bool:
    return len(inputs) == 1 and not os.path.isdir(inputs[0])  # noqa: PTH112 - never raises


def _destination(inputs: Sequence[Path], output: StrPath | None) -> str | None:
    """`output` as `output_path` takes it. For a batch a folder needs no closing slash."""
    if output is None:
        return None
    name = os.fspath(output)
    if name.endswith(("/", os.sep)) or os.path.isdir(name):  # noqa: PTH112
        return name
    if Path(name).suffix.lower() not in formats.SUFFIXES and not os.path.lexists(name):
        return os.path.join(name, "")  # noqa: PTH118 - a Path drops the slash
    if not is_one_file(inputs):
        raise OptionError(f"{name} is one file, but a batch writes many; give a folder")
    return name


def list_pictures(
    inputs: Sequence[Path], leave_out: Iterable[Path] = ()
) -> Iterator[Path | Failed]:
    """The files named and the pictures in the folders named, without our own outputs and masks."""
    if is_one_file(inputs):
        yield inputs[0]
        return
    left_out = set(map(_identity, leave_out))
    for path in inputs:
        try:
            files = _in_folder(path) if path.is_dir() else [path]
        except OSError as error:
            yield Failed(path, InputError(f"{path}: cannot be read: {error.strerror}"))
            continue
        if not files:
            cause = "no pictures in this folder; name its subfolders to search them"
            yield Failed(path, InputError(f"{path}: {cause}"))
        for file in files:
            if not file.stem.endswith(MARK) and _identity(file) not in left_out:
                yield file


def _in_folder(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if _is_picture(path))


def _is_picture(path: Path) -> bool:
    if path.name.startswith(".") or path.is_dir():
        return False
    if path.suffix:
        return path.suffix.lower() in formats.SUFFIXES
    try:
        formats.by_content(path)
    except InputError:
        return False
    return True


def _identity(path: Path) -> str:
    """Equal for two names of one file, whether it exists yet or not."""
    real = os.path.realpath(path)
    return real.casefold() if sys.platform in ("darwin", "win32") else real
