"""What the library's statuses and warnings become."""
from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Results


class Error(Exception):
    """A failure, with the library's message. `results` is what the work still found, or None."""

    results: Results | None = None


class InputError(Error, ValueError):
    """A file, key or argument is wrong."""


class RunError(Error, RuntimeError):
    """A run blew up, a check or a calibration missed, or memory or the disk ran out."""


class ColluviaWarning(UserWarning):
    """A warning about the input or the results."""
