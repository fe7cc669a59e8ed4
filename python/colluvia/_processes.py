"""Gives each run of a sweep or a calibration a process, so that one that dies takes nothing with it."""
from __future__ import annotations

import ctypes
import os
import selectors
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from ._guard import STOP_SIGNALS
from ._library import BAD_INPUT, FAILED, INTERRUPTED, LIBRARY_PATH, OK, WorkerFunction, encode, library

_SCRIPT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_worker.py")
_POLL_S = 0.1


def _listen(worker: subprocess.Popen[bytes], go_on: Callable[[float], int]) -> bytes:
    """Passes progress on until the worker ends, and gives its message."""
    assert worker.stdin and worker.stdout
    heard, fraction, is_stopping = b"", 0.0, False
    with selectors.DefaultSelector() as selector:
        selector.register(worker.stdout, selectors.EVENT_READ)
        while True:
            if selector.select(_POLL_S):
                more = worker.stdout.read(4096)
                if not more:
                    return heard.strip()
                heard += more
            while heard.find(b"\n") > 0:
                line, _, heard = heard.partition(b"\n")
                with suppress(ValueError):  # the libraries under ours may print
                    fraction = float(line)
            if not go_on(fraction) and not is_stopping:
                is_stopping = True
                with suppress(BrokenPipeError):
                    worker.stdin.write(b".")


def _run(folder: bytes, job: bytes, go_on: Callable[[float], int]) -> tuple[int, bytes]:
    # The worker inherits this thread's mask, so no signal ends it before it has saved. Ctrl-C is for this
    # process to pass on, and what is ignored here, as under `nohup`, is ignored there.
    heeded = [str(int(number)) for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, *STOP_SIGNALS})
    try:
        worker = subprocess.Popen([sys.executable, "-I", "-S", _SCRIPT, LIBRARY_PATH, folder, job, *heeded],
                                  bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    with worker:
        message = _listen(worker, go_on)
        status = worker.wait()
    if status == OK or (message and status in (FAILED, BAD_INPUT, INTERRUPTED)):
        return status, message
    if status > 0:
        return FAILED, b"a worker ended with status %d" % status
    hint = ", as it is when memory runs out" if -status == signal.SIGKILL else ""
    return BAD_INPUT, encode(f"its process was ended by signal {-status} ({signal.strsignal(-status)}){hint}")


def _work(context: int, folder: bytes, job: bytes, progress: Callable[..., int], progress_context: int,
          message: int, message_size: int) -> int:
    try:
        status, text = _run(folder, job, lambda fraction: progress(progress_context, b"running", fraction))
    except Exception as cause:
        status, text = FAILED, encode(f"a worker cannot be started: {cause}")
    text = text[:message_size - 1] + b"\0"
    ctypes.memmove(message, text, len(text))
    return status


_WORK = WorkerFunction(_work)


def delegate(options: ctypes.c_void_p) -> None:
    """A frozen program has no interpreter to start, and keeps the library's threads."""
    if sys.executable and not getattr(sys, "frozen", False):
        library.clv_options_delegate(options, _WORK, 0, None)
