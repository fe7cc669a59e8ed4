"""The line of progress in a terminal or a notebook."""
from __future__ import annotations

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Union

Progress = Union[bool, Callable[[str, float], object]]

_PAUSE_S = 0.25


class _Line:
    def __init__(self) -> None:
        self._shown_at = time.monotonic()
        self._text = ""

    def show(self, activity: str, fraction: float) -> None:
        if activity and time.monotonic() - self._shown_at >= _PAUSE_S:
            self._shown_at = time.monotonic()
            self.write(f"{max(0, fraction):4.0%} {activity}"[:shutil.get_terminal_size().columns - 1])

    def write(self, text: str) -> None:
        """The cursor stays at the start, so that a warning writes over the line."""
        if text != self._text:
            with suppress(OSError):  # the work goes on though its terminal has closed
                print(text.ljust(len(self._text)), end="\r", file=sys.stderr, flush=True)
        self._text = text


@contextmanager
def showing(progress: Progress) -> Iterator[Callable[[str, float], object] | None]:
    """Gives the function that takes the progress, if any does."""
    if callable(progress):
        yield progress
    elif progress and ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
        line = _Line()
        try:
            yield line.show
        finally:
            line.write("")
    else:
        yield None
