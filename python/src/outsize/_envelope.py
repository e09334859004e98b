"""Parses an envelope, and makes every check that needs no part."""

import re
import zlib
from dataclasses import dataclass
from enum import IntEnum

from ._codecs import MAX_BLOCK, Codec
from ._cursor import Cursor
from ._errors import Reason, require
from ._payload import SETS, Type, type_of

MAGIC_IN_BASE64 = "/OutsizeEnv/"
MAGIC = bytes.fromhex("fcebadb22cde127bff")
TABLE_NAME = re.compile(r"[A-Za-z0-9_.-]{1,255}")
FRAME_HEADER = 12
MIN_FRAME = 64 * 1024

_CONTENT_TYPE = re.compile(r"(?! )[ -~]{1,255}(?<! )")
_MAX_BLOB = 5 * 1024**4
_MAX_SEGMENTS = 4096


class Form(IntEnum):
    BLOCK = 0
    FRAMES = 1
    OWN_TABLE = 2
    PARTS_TABLE = 3
    OBJECT = 4
    BLOB = 5
    MANIFEST = 6
    LEDGER = 7


@dataclass(frozen=True)
class Block:
    block: bytes
    length: int


@dataclass(frozen=True)
class Frames:
    frames: bytes


@dataclass(frozen=True)
class Pointer:
    """`length` and `digest` are those of what the parts hold once inflated. A segment has only half the digest."""

    place: Form
    id: bytes
    length: int
    stored: int
    chunk: int
    digest: bytes
    table: str


@dataclass(frozen=True)
class BlobPointer:
    pointer: Pointer
    content_type: str


@dataclass(frozen=True)
class Piece:
    """The head, a segment or the tail of an incremental value."""

    source: Block | Pointer
    count: int
    dropped: int = 0


@dataclass(frozen=True)
class Manifest:
    members: int
    pieces: list[Piece]


Body = Block | Frames | Pointer | BlobPointer | Manifest


@dataclass(frozen=True)
class Envelope:
    codec: Codec
    type: Type
    length: int
    body: Body


def parse(data: bytes) -> Envelope:
    cursor = Cursor(data)
    cursor.take(len(MAGIC))
    version = cursor.u8()
    require(version in (1, 2, 3), f"It is in format {version}.", Reason.UNKNOWN_FORMAT)
    require(cursor.u32() == zlib.crc32(data[14:]), "The envelope's checksum is wrong.")
    form = cursor.u8()
    known = form < Form.MANIFEST if version == 1 else form == (Form.MANIFEST if version == 2 else Form.LEDGER)
    require(known, f"Format {version} has no form {form}.", Reason.UNKNOWN_FORMAT)
    codec = cursor.u8()
    require(codec <= Codec.LZO, f"It has the unknown codec {codec}.", Reason.UNKNOWN_FORMAT)
    kind = type_of(cursor.u8())
    length = cursor.varint()

    body: Body
    if form == Form.BLOCK:
        body = Block(cursor.rest(), length)
    elif form == Form.FRAMES:
        body = Frames(cursor.rest())
    elif form == Form.MANIFEST:
        body = _manifest(cursor, kind, length)
    elif form == Form.LEDGER:
        _skip_ledger(cursor, kind)
        body = _manifest(cursor, kind, length)
    elif form == Form.BLOB:
        body = BlobPointer(_pointer(cursor, Form.BLOB, length), cursor.text())
        require(codec == Codec.NONE and kind is Type.B, "A blob has a codec, or is not binary.")
        require(body.pointer.stored == length <= _MAX_BLOB, "A blob's lengths differ, or are over 5 TiB.")
        require(_CONTENT_TYPE.fullmatch(body.content_type), "A blob's content type is invalid.")
    else:
        body = _pointer(cursor, Form(form), length)
    cursor.end()
    return Envelope(Codec(codec), kind, length, body)


def _pointer(cursor: Cursor, place: Form, length: int) -> Pointer:
    part_id, stored, chunk = cursor.take(24), cursor.varint(), cursor.varint()
    return _checked(Pointer(place, part_id, length, stored, chunk, cursor.take(32), cursor.text()))


def _checked(pointer: Pointer) -> Pointer:
    in_rows = pointer.place in (Form.OWN_TABLE, Form.PARTS_TABLE)
    most_stored = pointer.length + FRAME_HEADER * (pointer.length // MIN_FRAME + 1)
    require(pointer.stored <= most_stored, "A pointer's stored length is too large for its value.")
    require(pointer.id[0] < 0x80, "A pointer's deadline is out of range.")
    require(512 <= pointer.chunk <= 409_600 if in_rows else pointer.chunk == 0, "A pointer's chunk is out of range.")
    require(TABLE_NAME.fullmatch(pointer.table), "A pointer's table is not a table's name.")
    return pointer


def _skip_ledger(cursor: Cursor, kind: Type) -> None:
    require(kind is Type.L, "A value that is not a list has a ledger.")
    cursor.take(8)
    dropped, keys = cursor.varint(), cursor.varint()
    require(dropped <= 2**62 and keys <= 1024, "A ledger's counts are out of range.")
    cursor.take(8 * keys)


def _manifest(cursor: Cursor, kind: Type, length: int) -> Manifest:
    require(kind not in (Type.N, Type.BOOL, Type.NULL), f"A value of type {kind.name} can't be incremental.")
    stamps = cursor.varint()
    require(1 <= stamps <= 16, "A manifest has no stamp, or more than 16.")
    cursor.take(6 * stamps)
    members = cursor.varint()
    fewest, most = (1, length) if kind in SETS else (0, length) if kind is Type.M else (0, 0)
    require(fewest <= members <= most, "A manifest's number of members is out of range.")

    pieces = [*_end(cursor), *_segments(cursor), *_end(cursor)]
    for piece in pieces:
        if kind is Type.L:
            require(piece.dropped < piece.count <= piece.source.length, "A piece's counts are out of range.")
        else:
            require(piece.dropped == piece.count == 0, "A piece has a count, but the value is not a list.")
    require(sum(piece.source.length for piece in pieces) == length, "A manifest's lengths do not add up.")
    require(cursor.only_shortest_varints, "A manifest has a varint that is not the shortest.")
    return Manifest(members, pieces)


def _end(cursor: Cursor) -> list[Piece]:
    length = cursor.varint()
    if not length:
        return []
    count, block = cursor.varint(), cursor.sized()
    require(len(block) <= length <= MAX_BLOCK, "A head or tail is longer than it claims, or claims over 4 MiB.")
    return [Piece(Block(block, length), count)]


def _segments(cursor: Cursor) -> list[Piece]:
    number = cursor.varint()
    require(number <= _MAX_SEGMENTS, "A manifest has more than 4,096 segments.")
    if not number:
        return []
    place = cursor.u8()
    require(
        Form.OWN_TABLE <= place <= Form.BLOB, f"Its segments are in the unknown place {place}.", Reason.UNKNOWN_FORMAT
    )
    require(place != Form.BLOB, "A manifest's segments are blobs.")
    table, earliest = cursor.text(), cursor.varint()

    segments: dict[bytes, Piece] = {}
    delays = []
    chunk = 0
    for _ in range(number):
        delay, nonce, digest, _anchor = cursor.varint(), cursor.take(8), cursor.take(16), cursor.u32()
        length, stored, new_chunk, count, dropped = (cursor.varint() for _ in range(5))
        require(length and stored > FRAME_HEADER, "A segment is empty.")
        require(not new_chunk or new_chunk != chunk, "A manifest repeats a chunk.")
        chunk = new_chunk or chunk
        part_id = (earliest + delay).to_bytes(8, "big") + nonce + digest[:8]
        require(part_id not in segments, "A manifest repeats a segment.")
        pointer = _checked(Pointer(Form(place), part_id, length, stored, chunk, digest, table))
        segments[part_id] = Piece(pointer, count, dropped)
        delays.append(delay)
    require(0 in delays, "No segment has the manifest's earliest deadline.")
    return list(segments.values())
