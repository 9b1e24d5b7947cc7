"""How outcomes are told: a line of text for people, and a line of JSON for programs."""

import json
from dataclasses import dataclass

from panocrop.batch import Batch, Failed, Outcome, Skipped
from panocrop.cli.console import complain, say
from panocrop.files.naming import MARK
from panocrop.jobs import FileResult

WARP_HINT_BELOW = 0.95  # The share kept below which the hint is worth its line.


@dataclass(frozen=True)
class Printer:
    json: bool = False
    quiet: bool = False
    may_warp: bool = False
    """Whether the crop is a plain one, which a warp could enlarge."""

    def outcome(self, outcome: Outcome) -> None:
        if isinstance(outcome, Failed):
            complain(outcome.message)
        elif isinstance(outcome, Skipped) and outcome.rejected and not self.quiet:
            say(f"{outcome.input}: skipped, as it was rejected in the editor; --no-edits takes it")
        elif isinstance(outcome, FileResult) and not self.quiet:
            for note in outcome.notes:
                say(f"{outcome.input}: {'warning: ' * (note.weight == 'warning')}{note}")
            told = _figures(outcome) + _borders(outcome) + _advice(outcome) + self._hint(outcome)
            say(f"{outcome.input} -> {outcome.output}: {told}")
        self.record(outcome)

    def _hint(self, result: FileResult) -> str:
        loses_much = result.crop is not None and result.crop.known_kept < WARP_HINT_BELOW
        is_plain = self.may_warp and all(note.kind != "edits_used" for note in result.notes)
        return "; --warp auto would keep more" if is_plain and loses_much else ""

    def record(self, outcome: Outcome) -> None:
        if self.json:
            print(json.dumps(outcome.to_json()), flush=True)

    def summary(self, batch: Batch) -> None:
        if self.quiet:
            return
        line = f"{len(batch.done)} done, {len(batch.skipped)} skipped, {len(batch.failed)} failed"
        if rejected := sum(outcome.rejected for outcome in batch.skipped):
            line += f" ({rejected} of those skipped rejected in the editor)"
        elif batch.skipped:
            line += " (the outputs of those skipped are up to date)"
        elif not batch.outcomes:
            line += f" (a batch leaves out masks, and files named *{MARK}.*)"
        say(line)


def _borders(result: FileResult) -> str:
    """What counted as border, which the share of the picture that is kept does not show."""
    taken = [
        f"a {colour} border ({share:.1%} of the frame)" for colour, share in result.borders.items()
    ]
    return f"; took {' and '.join(taken)}" if taken else ""


def _advice(result: FileResult) -> str:
    if not (result.doubts and result.size):
        return ""
    *others, last = dict.fromkeys(doubt.where(result.size) for doubt in result.doubts[:3])
    places = " and the ".join(filter(None, (", the ".join(others), last)))
    return f"; needs a look at the {places} ({result.risk:.0%} risk of a flaw)"


def _figures(result: FileResult) -> str:
    crop = result.crop
    if crop is None:
        return f"{result.missing_share:.1%} of the frame was missing"
    turned = "" if crop.angle is None else f", turned by {crop.angle:g} degrees"
    width, height = result.size or crop.size
    return (
        f"{width}x{height}{turned}, keeps {crop.known_kept:.1%} of the picture, "
        f"{crop.filled_share:.1%} filled"
    )
