"""One run of a sweep or a calibration, as a script that loads neither the package nor NumPy.

    python _worker.py LIBRARY FOLDER JOB [SIGNAL...]

It prints lines of progress, and on failure an empty line and the message. It exits with the library's status.
A byte on standard input asks it to stop, and the end of that input means that its parent is gone.
The signals, given by number and blocked by the parent, ask it to stop too.
"""
import ctypes
import os
import signal
import sys
import threading
import time

_PAUSE_S = 0.25


def _watch_parent(stop: threading.Event) -> None:
    while os.read(0, 1):
        stop.set()
    os._exit(1)  # the parent's lock on the folder is free, so nothing more may be written


def _work(path: str, folder: str, job: str, *signals: str) -> int:
    heeded = set(map(int, signals))
    stop, told_at = threading.Event(), time.monotonic()
    threading.Thread(target=_watch_parent, args=(stop,), daemon=True).start()

    def tell(context: int, activity: bytes, fraction: float) -> bool:
        nonlocal told_at
        if time.monotonic() - told_at >= _PAUSE_S:
            told_at = time.monotonic()
            os.write(1, b"%.4f\n" % fraction)
        return not stop.is_set() and heeded.isdisjoint(signal.sigpending())

    progress = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_double)(tell)
    library, options = ctypes.CDLL(path), ctypes.c_void_p()
    library.clv_last_error.restype = ctypes.c_char_p
    status: int = library.clv_options_create(ctypes.byref(options))
    if status == 0:
        library.clv_options_listen(options, progress, None, None)
        status = library.clv_run_job(os.fsencode(folder), os.fsencode(job), options)
    if status != 0:
        os.write(1, b"\n" + library.clv_last_error())
    return status


if __name__ == "__main__":
    sys.exit(_work(*sys.argv[1:]))
