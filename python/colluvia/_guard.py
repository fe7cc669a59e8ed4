"""Carries exceptions across the library, which calls back into Python but cannot pass them on."""
from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import FrameType
from typing import Any

from ._library import INTERRUPTED, OK, last_error

# A time limit, a closed terminal, the warnings of schedulers, and a limit on CPU time.
STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU)

# Those whose handlers commonly raise.
_SIGNALS = (signal.SIGINT, signal.SIGALRM, *STOP_SIGNALS)


def _can_set_handlers() -> bool:
    return threading.current_thread() is threading.main_thread()


def _unhandled_stop_signals() -> list[signal.Signals]:
    """Python knows of no handler that C has set, as `faulthandler` does, so the kernel is asked."""
    taken = 0
    with suppress(OSError), open("/proc/self/status", "rb") as status:
        taken = sum(int(line.split()[1], 16) for line in status if line.startswith((b"SigIgn:", b"SigCgt:")))
    return [number for number in STOP_SIGNALS
            if signal.getsignal(number) == signal.SIG_DFL and not taken >> (number - 1) & 1]


@contextmanager
def saving_before_death() -> Iterator[None]:
    """A stop signal that would end the process interrupts the work, and ends it once that is saved."""
    received: list[int] = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt

    try:
        with ExitStack() as stack:
            for number in _unhandled_stop_signals() if _can_set_handlers() else ():
                stack.callback(signal.signal, number, signal.SIG_DFL)
                signal.signal(number, interrupt)
            yield
    except BaseException as stop:
        if received and str(stop.__cause__ or stop):
            with suppress(OSError, ValueError):  # the terminal may have gone
                print(f"colluvia: {stop.__cause__ or stop}", file=sys.stderr, flush=True)
        raise
    finally:
        if received:
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])
            sys.exit(128 + received[0])  # the first process of a container outlives its own signal


class Guard:
    """Keeps the first exception of a callback or a signal handler until the library has returned.

    Python runs a handler on entering the next callback, before any `try`, and ctypes would drop what it
    raises. So handlers are wrapped for as long as the library works.
    """

    def __init__(self) -> None:
        self._raised: BaseException | None = None
        self._is_in_library = False

    def call(self, function: Callable[..., int], *arguments: Any) -> BaseException | None:
        """Calls the library, and gives what should be raised."""
        outer = self._raised, self._is_in_library  # a callback may call in again
        try:
            self._raised, self._is_in_library = None, True
            with self._wrapped_handlers():
                status = function(*arguments)
                failure = None if status == OK else last_error(status)
            raised: BaseException | None = self._raised
        finally:
            self._raised, self._is_in_library = outer
        if raised and failure and status != INTERRUPTED:
            if isinstance(raised, StopIteration):  # only a request, which must not hide a failure
                return failure
            raised.__cause__ = raised.__cause__ or failure
        if isinstance(raised, KeyboardInterrupt) and status == INTERRUPTED:
            raised.args = raised.args or (str(failure),)  # it says how to go on
        return raised or failure

    def call_back(self, function: Callable[..., object], *arguments: Any) -> bool:
        """Calls Python from the library, and gives whether the work should go on."""
        try:
            try:
                self._is_in_library = False
                function(*arguments)
            finally:
                self._is_in_library = True
        except BaseException as raised:
            self._keep(raised)
        return self._raised is None

    def _keep(self, raised: BaseException) -> None:
        if self._raised is None or isinstance(self._raised, StopIteration):
            self._raised = raised

    def _handle(self, handler: Callable[..., object], number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except BaseException as raised:
            if not self._is_in_library:
                raise
            self._keep(raised)

    @contextmanager
    def _wrapped_handlers(self) -> Iterator[None]:
        with ExitStack() as stack:
            for number in _SIGNALS if _can_set_handlers() else ():
                handler = signal.getsignal(number)
                if callable(handler):
                    stack.callback(signal.signal, number, handler)
                    signal.signal(number, partial(self._handle, handler))
            yield
