from collections.abc import Callable

from . import crop as crop
from . import gap as gap

VERSION: str

class Call:
    def __init__(
        self, threads: int | None = None, progress: Callable[[str, float], object] | None = None
    ) -> None: ...
    @property
    def seconds(self) -> dict[str, float]: ...
