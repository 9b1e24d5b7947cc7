"""Notes in a photographer's words. The command line's own name its flags and its figures."""

from collections.abc import Iterable

from panocrop.notes import Note

WORDS = {
    "below_quality": "This crop takes in fill that may not look right. Have a close look at it.",
    "not_straightened": "No clear horizon or uprights were found. Draw a line with Level.",
    "not_warped": "Bending would keep no more of this picture, so it was left as it is.",
    "edge_went_back": "An edge went back, to obey what you painted with Keep or Never fill.",
    "edges_reset": "The options on the command line have reset the edges that you moved.",
    "no_border": "No ragged border was found, so nothing was cropped.",
    "nothing_missing": "This picture has no ragged border, so nothing was cropped.",
    "other_release": "These edits are from another version of panocrop. The fill may differ.",
    "false_tags": "The result loses the tags that place it in a panorama viewer or on a map.",
    # The page shows these in its own way, or has no use for them.
    "likely_flaw": None,
    "edits_used": None,
    "not_extended": None,
    "fewer_bits": None,
}


def worded(notes: Iterable[Note]) -> list[str]:
    """Any other note is told without the advice that names a flag."""
    return list(filter(None, (WORDS.get(note.kind, _sentence(note)) for note in notes)))


def _sentence(note: Note) -> str:
    finding, *advice = note.split("; ")
    text = "; ".join([finding, *(part for part in advice if "--" not in part)])
    return f"{text[:1].upper()}{text[1:]}."
