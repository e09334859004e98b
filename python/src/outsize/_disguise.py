"""Recognises an envelope that a client without Outsize wrote back as Base64 or as numbers."""

import base64
from collections.abc import Iterator
from itertools import count, islice

from ._envelope import MAGIC, MAGIC_IN_BASE64, BlobPointer, Envelope, Manifest, Pointer, parse
from ._errors import CheckError
from ._items import Value

_OPENING = len(MAGIC_IN_BASE64)
_BYTES = {str(number): number & 0xFF for number in range(-128, 256)}


def _openings() -> tuple[bytes, ...]:
    """Repeated Base64 converges on one opening, so these few cover any number of layers."""
    openings = [MAGIC_IN_BASE64.encode()]
    while (following := base64.b64encode(openings[-1])[:_OPENING]) not in openings:
        openings.append(following)
    return tuple(openings)


_OPENINGS = _openings()


def unmask(value: Value) -> Envelope | None:
    """Only a whole envelope whose checksum holds counts, since a user's value may start in the same way."""
    if not bytes(islice(_bytes_of(value), _OPENING)).startswith((MAGIC, *_OPENINGS)):
        return None
    data = bytes(_bytes_of(value))
    try:
        while data.startswith(_OPENINGS):
            data = base64.b64decode(data)
        return parse(data) if data.startswith(MAGIC) else None
    except (ValueError, CheckError):
        return None


def writers_of(envelope: Envelope) -> set[str]:
    """Gives the tables that wrote the envelope's parts."""
    body = envelope.body.pointer if isinstance(envelope.body, BlobPointer) else envelope.body
    sources = [piece.source for piece in body.pieces] if isinstance(body, Manifest) else [body]
    return {source.table for source in sources if isinstance(source, Pointer)}


def _bytes_of(value: Value) -> Iterator[int]:
    if "B" in value:
        yield from value["B"]
    elif "S" in value:
        yield from (min(ord(character), 0x7F) for character in value["S"])
    else:
        # In JavaScript's JSON, a Buffer has its bytes under "data", and a Uint8Array by index.
        entries = value.get("M", {})
        by_index = (entries.get(str(index), {}) for index in count())
        for element in entries.get("data", value).get("L", by_index):
            byte = _BYTES.get(element.get("N", ""))
            if byte is None:
                return
            yield byte
