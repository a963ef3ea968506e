"""Calls into libweft-capi.so, which src/capi/capi.h describes. It is loaded by the first call."""

from __future__ import annotations

import functools
import json
import os
from typing import Any

from spack.error import SpackError, SpecError


def library_path() -> str:
    """$WEFT_CAPI, or else the library of the tree that has this file in share/weft/python."""
    # Links are not followed: in a build tree that folder is one, into the checkout.
    beside = os.path.abspath(os.path.join(__file__, "../../../../../lib/weft/libweft-capi.so"))
    return os.environ.get("WEFT_CAPI") or beside


@functools.cache
def _library() -> Any:
    import ctypes

    try:
        return ctypes.CDLL(library_path())
    except OSError as error:
        raise SpackError(
            f"cannot load weft's library: {error}",
            "PYTHONPATH must name share/weft/python in a built or installed weft",
        ) from None


@functools.cache
def _function(name: str, result: str) -> Any:
    import ctypes

    function = getattr(_library(), "weft_" + name)
    function.restype = getattr(ctypes, result)
    return function


def _encoded(arguments: tuple[Any, ...]) -> list[Any]:
    if any(isinstance(argument, str) and "\0" in argument for argument in arguments):
        raise SpecError("a spec or version cannot hold a NUL character")
    return [a.encode() if isinstance(a, str) else a for a in arguments]


def _why() -> str:
    return _function("error", "c_char_p")().decode(errors="replace")


def text(name: str, *arguments: Any, error: type[Exception] = SpecError) -> str:
    result = _function(name, "c_char_p")(*_encoded(arguments))
    if result is None:
        raise error(_why())
    return result.decode()


def data(name: str, *arguments: Any, error: type[Exception] = SpecError) -> dict[str, Any]:
    return json.loads(text(name, *arguments, error=error))


def truth(name: str, *arguments: Any, error: type[Exception] = SpecError) -> bool:
    result = _function(name, "c_int")(*_encoded(arguments))
    if result < 0:
        raise error(_why())
    return result > 0


def new_graph(owner: object) -> Any:
    """A `weft_graph*` that lasts as long as `owner`."""
    import ctypes
    import weakref

    handle = ctypes.c_void_p(_function("graph_new", "c_void_p")())
    weakref.finalize(owner, _function("graph_free", "c_void_p"), handle).atexit = False
    return handle


def provides_callback(function: Any) -> Any:
    """`function(hash, wanted)` as a `weft_provides`. It is given bytes, and must not raise."""
    import ctypes

    return ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p)(function)
