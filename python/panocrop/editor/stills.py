"""What stays of a result once its picture has left memory: two small files, and its figures."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from panocrop.editor.session import Session
from panocrop.editor.views import View
from panocrop.files.scaling import as_jpeg
from panocrop.jobs.preview import THUMBNAIL_PIXELS
from panocrop.values.edits import Edits

SCREEN_PIXELS = 2_000_000  # More is sharper on a large screen, and takes longer to show.
QUALITY = 88


@dataclass(frozen=True)
class Still:
    edits: Edits | None
    """Those that it shows, or None if it is only a preview of them."""
    view: dict[str, Any]
    canvas: Path
    thumbnail: Path

    @classmethod
    def of(cls, session: Session, view: View, folder: Path) -> Self:
        layout, name, is_exact = view.layout, secrets.token_hex(8), view.scale == 1
        canvas, thumbnail = folder / f"{name}.jpg", folder / f"{name}.small.jpg"
        parts = (canvas, layout.frame, SCREEN_PIXELS), (thumbnail, layout.area, THUMBNAIL_PIXELS)
        for path, area, pixels in parts:
            path.write_bytes(as_jpeg(session.painter.overview(layout, area, pixels), QUALITY))
        shown = (view.checked if is_exact else view.to_json()) | {"exact": False, "idle": 0}
        return cls(layout.edits if is_exact else None, shown, canvas, thumbnail)

    def discard(self) -> None:
        for path in (self.canvas, self.thumbnail):
            with suppress(OSError):  # On Windows, one that is being sent stays until the end.
                path.unlink()
