"""From a replay's bytes to its parts, within limits.

Steps stay as text until they are asked for, one at a time. So a file can't take much more memory than it unpacks to.
"""

import gzip
import io
import json
import zlib
from typing import Annotated, Any

import msgspec

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.replays.files import FORMAT_VERSION
from croprl_league.text import printable

MAX_BYTES = 512 * 2**20  # unpacked, unless the file is large enough to be allowed more by MAX_RATIO
MAX_RATIO = 256  # the gzip level that we write never packs tighter than 230 to 1, so all that we write can be read
MAX_VALUES = 5_000_000  # in one step, or in one other part
MAX_ENTRIES = 2_000_000  # steps times seats

GZIP_START = b"\x1f\x8b"  # the name is no guide: browsers unzip some downloads and keep it
_CHUNK = 2**20


class _Object(msgspec.Struct, gc=False):
    pass


class _Seat(msgspec.Struct, gc=False):
    observation: _Object
    status: str


class _Info(msgspec.Struct):
    format_version: int = FORMAT_VERSION


class _Header(msgspec.Struct):
    name: str
    configuration: Json
    info: _Info = msgspec.field(default_factory=_Info)


_Shape = Annotated[list[Annotated[list[_Seat], msgspec.Meta(min_length=1)]], msgspec.Meta(min_length=1)]


def read_parts(content: bytes, source: str) -> tuple[Json, list[msgspec.Raw], msgspec.Raw]:
    """All but the steps and the notes, the text of each step, and the text of the notes."""
    try:
        text = _unpacked(content, source)
        try:
            return _parts(text, source)
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError:  # Python's json writes NaN, which is not JSON
            lenient = json.loads(within_limit(text, source), parse_constant=lambda _: None)
            return _parts(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"), source)
    except InputError:
        raise
    except msgspec.ValidationError as error:
        raise InputError(f"{source} is not a Kaggle episode: {printable(str(error)[:200])}.") from None
    except (OSError, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise InputError(f"{source} is cut off, damaged or not JSON: {printable(str(error)[:200])}.") from None


def parse(part: msgspec.Raw, source: str) -> Any:
    try:
        return msgspec.json.decode(within_limit(part, source))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{source} is damaged: {printable(str(error)[:200])}.") from None


def count_values(text: bytes | msgspec.Raw) -> int:
    """At least as many as the JSON holds."""
    view = memoryview(text)
    return sum(sum(map(bytes(view[at : at + _CHUNK]).count, b",[{")) for at in range(0, len(view), _CHUNK))


def within_limit(text: Any, source: str) -> Any:
    if len(text) > MAX_VALUES and count_values(text) > MAX_VALUES:
        raise InputError(f"{source} is damaged, or not a Kaggle episode: a part of it has over {MAX_VALUES:,} values.")
    return text


def _unpacked(content: bytes, source: str) -> bytearray | bytes:
    """As UTF-8. What doesn't start as an object is refused before the rest is unpacked."""
    file = gzip.GzipFile(fileobj=io.BytesIO(content)) if content.startswith(GZIP_START) else io.BytesIO(content)
    text, limit = bytearray(file.read(_CHUNK)), max(MAX_BYTES, MAX_RATIO * len(content))
    encoding = json.detect_encoding(text)
    if (start := text[:1000].decode(encoding, "replace").lstrip()) and start[0] != "{":
        raise InputError(f"{source} is not a Kaggle episode: it is not a JSON object.")
    while len(text) <= limit and (chunk := file.read(_CHUNK)):
        text += chunk
    if len(text) > limit:
        raise InputError(f"{source} unpacks to over {limit // 2**20:,} MB, the limit for a replay of its size.")
    return text if encoding == "utf-8" else text.decode(encoding).encode()


def _parts(text: bytearray | bytes, source: str) -> tuple[Json, list[msgspec.Raw], msgspec.Raw]:
    parts = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    steps, notes = (parts.pop(key, msgspec.Raw(b"[]")) for key in ("steps", "notes"))
    if sum(map(len, parts.values())) > MAX_VALUES:
        within_limit(b"".join(part for part in parts.values() if len(part) <= MAX_VALUES), source)
    header = {key: parse(part, source) for key, part in parts.items()}
    if msgspec.convert(header, _Header).info.format_version > FORMAT_VERSION:
        raise InputError(f"{source} was written by a newer CropRL League. Upgrade to open it.")
    if text.count(b'"observation"') > MAX_ENTRIES:
        raise InputError(f"{source} has over {MAX_ENTRIES:,} steps of all its seats together, the limit for a replay.")
    if len(set(map(len, msgspec.json.decode(steps, type=_Shape)))) != 1:
        raise InputError(f"{source} is not a Kaggle episode: its steps differ in their number of seats.")
    return header, msgspec.json.decode(steps, type=list[msgspec.Raw]), notes
