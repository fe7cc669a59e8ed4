"""Finds libcolluvia, and declares the functions of its headers."""
from __future__ import annotations

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

from ._errors import Error, InputError, RunError

OK, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130
FORMAT_TEXT, FORMAT_JSON = 0, 1

ProgressFunction = CFUNCTYPE(c_int, c_void_p, c_char_p, c_double)
WarningFunction = CFUNCTYPE(None, c_void_p, c_char_p)
ObserverFunction = CFUNCTYPE(c_int, c_void_p, c_void_p)
WorkerFunction = CFUNCTYPE(c_int, c_void_p, c_char_p, c_char_p, ProgressFunction, c_void_p, c_void_p,
                           c_size_t)

_SONAME = "libcolluvia.so.1"
_Handle, _Made, _Doubles = c_void_p, POINTER(c_void_p), POINTER(c_double)

# What each returns, and then what it takes.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "clv_last_error": (c_char_p,),
    "clv_version": (c_char_p,),
    "clv_options_create": (c_int, _Made),
    "clv_options_set": (c_int, _Handle, c_char_p, c_char_p),
    "clv_options_listen": (None, _Handle, ProgressFunction, WarningFunction, c_void_p),
    "clv_options_delegate": (None, _Handle, WorkerFunction, c_int, c_void_p),
    "clv_options_destroy": (None, _Handle),
    "clv_results_text": (c_char_p, _Handle, c_int),
    "clv_results_folder": (c_char_p, _Handle),
    "clv_results_destroy": (None, _Handle),
    "clv_scenario_create": (c_int, c_char_p, _Made),
    "clv_scenario_parse": (c_int, c_char_p, _Made),
    "clv_scenario_set": (c_int, _Handle, c_char_p, c_char_p),
    "clv_scenario_add_mesh": (c_int, _Handle, _Doubles, c_size_t, POINTER(c_uint32), c_size_t),
    "clv_scenario_place": (c_int, _Handle, c_char_p, _Doubles, c_size_t),
    "clv_scenario_keys": (c_int, _Made),
    "clv_scenario_destroy": (None, _Handle),
    "clv_init": (c_int, _Handle, c_char_p, _Handle, _Made),
    "clv_compare": (c_int, _Handle, _Handle, _Made),
    "clv_sweep": (c_int, _Handle, _Handle, _Made),
    "clv_calibrate": (c_int, _Handle, _Handle, _Made),
    "clv_resume": (c_int, c_char_p, _Handle, _Made),
    "clv_report": (c_int, c_char_p, _Handle, _Made),
    "clv_measure": (c_int, c_char_p, _Handle, _Made),
    "clv_grains": (c_int, POINTER(c_char_p), c_size_t, _Handle, _Made),
    "clv_verify": (c_int, POINTER(c_char_p), c_size_t, _Handle, _Made),
    "clv_simulation_create": (c_int, _Handle, _Handle, _Made),
    "clv_simulation_destroy": (None, _Handle),
    "clv_simulation_prepare": (c_int, _Handle),
    "clv_simulation_step": (c_int, _Handle, c_uint64),
    "clv_simulation_finish": (c_int, _Handle),
    "clv_simulation_apply": (c_int, _Handle, c_char_p),
    "clv_simulation_get": (c_int, _Handle, c_char_p, _Doubles),
    "clv_simulation_read": (c_int, _Handle, c_char_p, _Doubles, c_size_t, POINTER(c_size_t),
                            POINTER(c_size_t)),
    "clv_simulation_measure": (c_int, _Handle, _Made),
    "clv_simulation_results": (c_int, _Handle, _Made),
    "clv_simulation_observe": (c_int, _Handle, c_uint64, ObserverFunction, c_void_p),
}


def _locate() -> str:
    """The one that is asked for, the one that pip built, or the system's."""
    bundled = os.path.join(os.path.dirname(__file__), _SONAME)
    found = os.environ.get("COLLUVIA_LIBRARY") or (bundled if os.path.exists(bundled) else None)
    return os.path.abspath(found) if found else _SONAME


def _load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(LIBRARY_PATH)
        for name, (returns, *takes) in _PROTOTYPES.items():
            function = getattr(loaded, name)
            function.restype, function.argtypes = returns, takes
    except (OSError, AttributeError) as cause:
        raise ImportError(f"Colluvia's library cannot be loaded ({cause}). Install the package with pip, or "
                          f"set COLLUVIA_LIBRARY to the path of {_SONAME}") from cause
    return loaded


LIBRARY_PATH = _locate()
library = _load()


def encode(text: str | os.PathLike[str]) -> bytes:
    """Bytes for C. File names that are not UTF-8 keep their own."""
    encoded = os.fspath(text).encode("utf-8", "surrogateescape")
    if b"\0" in encoded:
        raise InputError(f"{text!r} holds a null character")
    return encoded


def decode(text: bytes) -> str:
    """Text that can be printed."""
    return text.decode("utf-8", "replace")


def version() -> str:
    return decode(library.clv_version())


def last_error(status: int) -> Error:
    """That of this thread's last call."""
    message = decode(library.clv_last_error())
    return (InputError if status == BAD_INPUT else RunError)(message)


def check(status: int) -> None:
    if status != OK:
        raise last_error(status)
