"""Calls a user's function for Ovid. It ships inside the binary and needs no package.

Each message is a 32-bit size and a value in `marshal` format. A question's size is doubled, plus 1
if it holds arrays. An answer's value follows a letter that says how the call ended.
"""

from __future__ import annotations

import sys

# The user's folder must not shadow the modules that we need.
sys.path[:] = [entry for entry in sys.path if entry]

import faulthandler  # noqa: E402
import marshal  # noqa: E402
import os  # noqa: E402
import struct  # noqa: E402
import time  # noqa: E402
from collections.abc import Callable, Iterator, Mapping  # noqa: E402
from importlib import import_module  # noqa: E402
from inspect import Parameter, signature  # noqa: E402
from typing import Any, BinaryIO  # noqa: E402

SCALARS = frozenset({float, int, str, bool, bytes, type(None)})
SIZE = struct.Struct("=I")
HEADER = struct.Struct("=Ic")
# Quick calls share a write; a slow one is answered at once, as Ovid times the silence.
FLUSH_SECONDS = 0.002
# A NumPy result of this many elements travels as its bytes, within the limits of Ovid's arrays.
PACKED_FROM, MOST_BYTES, MOST_DIMENSIONS = 1024, 1 << 28, 8


class Refusal(Exception):
    """Needs no traceback."""


def plain(value: Any) -> Any:
    """The value in the types that Ovid has."""
    kind = type(value)
    if kind in SCALARS:
        return value
    if kind is list or kind is tuple:
        return value if SCALARS.issuperset(map(type, value)) else [plain(x) for x in value]
    if isinstance(value, Mapping):
        return {plain_key(key): plain(item) for key, item in value.items()}
    return plain_other(value)


def plain_key(key: Any) -> Any:
    if isinstance(key, (tuple, frozenset)):
        return tuple(map(plain_key, key if isinstance(key, tuple) else plain(key)))
    return plain(key)


def is_worth_packing(value: Any) -> bool:
    return (
        type(value) is getattr(sys.modules.get("numpy"), "ndarray", None)
        and value.size >= PACKED_FROM
        and value.dtype.char in "?bBhHiIlLqQfd"
        and value.dtype.isnative
        and value.nbytes <= MOST_BYTES
        and value.ndim <= MOST_DIMENSIONS
    )


def plain_other(value: Any) -> Any:
    import enum
    import numbers

    if is_worth_packing(value):
        return ..., value.dtype.name, value.shape, value.tobytes()
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return {plain_key(name): plain(value[name]) for name in value.columns}
    if hasattr(value, "tolist"):
        listed = value.tolist()
        if type(listed) is not type(value):
            return plain(listed)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
        return {"real": float(value.real), "imag": float(value.imag)}
    if hasattr(value, "__float__"):
        return float(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, (bytes, bytearray)):
        return bytes(value)
    if isinstance(value, (set, frozenset)):
        items = [plain(item) for item in value]
        try:
            return sorted(items)
        except TypeError:
            return sorted(items, key=repr)
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "__array_interface__"):
        return plain(import_module("numpy").asarray(value))
    if hasattr(value, "__dataclass_fields__"):
        return {name: plain(getattr(value, name)) for name in value.__dataclass_fields__}
    if hasattr(value, "__iter__"):
        return [plain(item) for item in value]
    # An object whose state is all private would equal every other, and pass every relation.
    fields = {k: v for k, v in getattr(value, "__dict__", {}).items() if not k.startswith("_")}
    if fields and not callable(value):
        return plain(fields)
    raise Refusal(
        f"the function returned a `{type(value).__name__}`, which is no value of Ovid's; "
        "return numbers, text, lists, dicts or arrays"
    )


def hollow(shape: tuple[int, ...]) -> list[Any]:
    return [hollow(shape[1:]) for _ in range(shape[0])]


def revive(value: Any) -> Any:
    """Turns the tuples that stand for arrays into NumPy's, or else into lists."""
    if type(value) is list:
        return [revive(item) for item in value]
    if type(value) is dict:
        return {key: revive(item) for key, item in value.items()}
    if type(value) is not tuple:
        return value
    code, shape, data = value
    try:
        numpy = import_module("numpy")
    except ImportError:
        return memoryview(data).cast(code, shape).tolist() if data else hollow(shape)
    return numpy.frombuffer(bytearray(data), code).reshape(shape)


def find(target: str) -> Any:
    module, _, name = target.rpartition(":")
    if not module or not name:
        raise Refusal(f'`python` takes "module:function", not "{target}"')
    if module.endswith(".py") or "/" in module:
        folder, module = os.path.split(module[:-3] if module.endswith(".py") else module)
        sys.path.insert(0, os.path.abspath(folder))
    # The user's own module wins over one of that name that we have loaded.
    top = module.partition(".")[0]
    if os.path.exists(os.path.join(sys.path[0], top + ".py")):
        sys.modules.pop(top, None)
    try:
        found = import_module(module)
    except ModuleNotFoundError as error:
        if error.name not in (module, top):
            raise
        raise Refusal(
            f"{sys.executable} finds no module `{module}` in {sys.path[0]} or its packages"
        ) from None
    for part in name.split("."):
        if not hasattr(found, part):
            raise Refusal(f"`{module}` has no `{part}`{suggest(part, dir(found))}")
        found = getattr(found, part)
    if not callable(found):
        raise Refusal(f"`{target}` is not a function")
    return found


def suggest(typed: str, names: list[str]) -> str:
    from difflib import get_close_matches

    return "".join(f"; did you mean `{name}`?" for name in get_close_matches(typed, names, 1))


def parameters_of(function: Any, inputs: list[str]) -> list[Parameter]:
    try:
        parameters = list(signature(function).parameters.values())
    except ValueError:
        parameters = [Parameter("args", Parameter.VAR_POSITIONAL)]
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if not named and parameters and parameters[0].kind is Parameter.VAR_POSITIONAL:
        if len(inputs) != 1:
            raise Refusal("the function does not name its parameters; wrap it in one that does")
        return [Parameter(inputs[0], Parameter.POSITIONAL_ONLY)]
    if any(p.kind is p.VAR_KEYWORD for p in parameters):
        rest = [name for name in inputs if name not in {p.name for p in named}]
        named += [Parameter(name, Parameter.KEYWORD_ONLY) for name in rest]
    return named


def bind(function: Any, offered: list[Any]) -> tuple[Callable[..., Any], list[int]]:
    """What to call with the values of which slots."""
    slots = {name: slot for name, slot, _ in offered}
    optional = {name for name, _, role in offered if role == "optional"}
    named = parameters_of(function, [name for name, _, role in offered if role != "let"])
    for p in named:
        if p.name not in slots and p.default is p.empty:
            raise Refusal(
                f"no input or `let` gives the parameter `{p.name}`{suggest(p.name, list(slots))}"
            )
    bound = [p for p in named if p.name in slots]
    names = [p.name for p in bound]
    order = [slots[name] for name in names]
    in_place = names == [p.name for p in named if p.kind is not p.KEYWORD_ONLY][: len(names)]
    if in_place and optional.isdisjoint(names):
        return function, order
    leading = [p for p in named if p.kind is p.POSITIONAL_ONLY]
    # With nothing to fall back on, a parameter must be given the None.
    required = {p.name for p in bound if p.default is p.empty and p.kind is not p.KEYWORD_ONLY}
    omitted = optional - required

    def call(*values: Any) -> Any:
        given = {k: v for k, v in zip(names, values) if v is not None or k not in omitted}
        return function(*[given.pop(p.name, p.default) for p in leading], **given)

    return call, order


def pack(ending: bytes, value: Any) -> bytes:
    body = marshal.dumps(value, 2)
    return HEADER.pack(len(body) + 1, ending) + body


def describe(error: BaseException, who: str) -> bytes:
    import traceback

    for stream in sys.stdout, sys.stderr:
        if stream and not stream.closed:
            stream.flush()
    if isinstance(error, Refusal):
        return pack(b"E", str(error))
    if isinstance(error, SystemExit):
        return pack(b"X", f"{who} called exit({error.code!r})")
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(("<string>", "<frozen")):
        frames = frames.tb_next
    summary = traceback.format_exception_only(type(error), error)[-1].strip()
    trace = "".join(traceback.format_exception(type(error), error, frames, limit=-20)).rstrip()
    return pack(b"E", f"{who} raised {summary[:300]}\n{trace[-3000:]}")


def batches(source: int) -> Iterator[list[Any]]:
    """The questions that have come so far, each time that there are some."""
    data = bytearray()
    while True:
        chunk = os.read(source, 1 << 16)
        if not chunk:
            return
        data += chunk
        batch, at, size = [], 0, len(data)
        while at + 4 <= size:
            (header,) = SIZE.unpack_from(data, at)
            end = at + 4 + (header >> 1)
            if end > size:
                break
            values = marshal.loads(data[at + 4 : end])
            batch.append(revive(values) if header & 1 else values)
            at = end
        del data[:at]
        if batch:
            yield batch


def serve(call: Callable[..., Any], questions: Iterator[list[Any]], answers: BinaryIO) -> None:
    clock, dumps, header, write = time.monotonic, marshal.dumps, HEADER.pack, answers.write
    for batch in questions:
        due = clock() + FLUSH_SECONDS
        for values in batch:
            try:
                out = call(*values)
                body = dumps(out if type(out) in SCALARS else plain(out), 2)
                write(header(len(body) + 1, b"R") + body)
            except BaseException as error:
                write(describe(error, "the function"))
            if clock() > due:
                answers.flush()
                due = clock() + FLUSH_SECONDS
        answers.flush()


def main() -> None:
    # The function gets stderr for its prints, and an empty stdin.
    questions = batches(os.dup(0))
    answers = os.fdopen(os.dup(1), "wb", 1 << 16)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    target = sys.argv.pop()
    sys.path.insert(0, os.getcwd())
    (offered,) = next(questions)
    try:
        call, slots = bind(find(target), offered)
    except BaseException as error:
        answers.write(describe(error, f"importing `{target}`"))
        answers.flush()
        return
    answers.write(pack(b"R", slots))
    answers.flush()
    serve(call, questions, answers)


if __name__ == "__main__":
    main()
