"""The reader of one table."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property, partial
from typing import Any

from ._blob import Blob
from ._disguise import unmask, writers_of
from ._envelope import MAGIC, MAGIC_IN_BASE64, TABLE_NAME, BlobPointer, Envelope, Form, Pointer, parse
from ._errors import CheckError, Reason, UnreadableValueError, require
from ._items import Item, low_level
from ._keys import Key, Schema
from ._stores import Objects, Rows
from ._values import ValueReader, check_digest

_OWN_ROW = "outsize:row"
_TABLE = re.compile(rf"(?:arn:[^/]+:table/)?({TABLE_NAME.pattern})")


class Reader:
    """Unpacks the items of one table. It never writes, and threads may share it.

    Every method takes items as boto3's low-level client returns them, or images as Lambda gets them from a stream,
    and changes none of them. An argument that is neither raises `ValueError`.

    Args:
        dynamodb: A `boto3.client("dynamodb")`. The client inside a boto3 resource won't do.
        table: The table's name or ARN. The reader describes it once, to learn its keys.
        s3: A `boto3.client("s3")`, if the writers have an object store.
        bucket: The bucket of that store.
        key_prefix: The key prefix of that store.
        expected_bucket_owner: The account that must own the bucket.
        parts_table: The name or ARN of the writers' parts table, if they have one.
        read_parts_of: The tables from which items were restored or copied, whose parts they may still read.
        max_item_size: The most bytes that the packed values of one item may inflate to.
        max_elements: The most list elements, map entries and set members that they may hold.
    """

    def __init__(
        self,
        dynamodb: Any,
        table: str,
        *,
        s3: Any = None,
        bucket: str | None = None,
        key_prefix: str = "outsize",
        expected_bucket_owner: str | None = None,
        parts_table: str | None = None,
        read_parts_of: Collection[str] = (),
        max_item_size: int = 64 * 1024 * 1024,
        max_elements: int = 5_000_000,
    ) -> None:
        if not hasattr(dynamodb, "describe_table"):
            raise ValueError("dynamodb must be a boto3.client('dynamodb'), and not a resource or a table.")
        if (s3 is not None or bucket is not None) and not (bucket and hasattr(s3, "get_object")):
            raise ValueError("To read objects, give both s3, which is a boto3.client('s3'), and bucket.")
        if max_item_size < 1 or max_elements < 1:
            raise ValueError("max_item_size and max_elements must be at least 1.")
        if parts_table is not None:
            _name_of(parts_table)
        self._dynamodb = dynamodb
        self._table = table
        self._s3 = s3
        self._bucket = bucket
        self._prefix = key_prefix.strip("/") + "/" if key_prefix.strip("/") else ""
        self._expected_bucket_owner = expected_bucket_owner
        self._parts_table = parts_table
        self._readable = {_name_of(name) for name in (table, *_names("read_parts_of", read_parts_of))}
        self._max_item_size = max_item_size
        self._max_elements = max_elements

    def is_item(self, row: Mapping[str, Any]) -> bool:
        """Tells your items from Outsize's own rows. The row's keys are enough."""
        attributes = low_level(row)
        return _OWN_ROW not in attributes and not self._schema.is_reserved(attributes)

    def unpack(self, item: Mapping[str, Any], *, omit: Collection[str] = ()) -> Item:
        """Returns the item as it was written, without the attributes in `omit`, whose parts are not fetched.

        Raises:
            UnreadableValueError: If any of its values can't be read.
        """
        omitted = _names("omit", omit)
        row = low_level(item)
        if _OWN_ROW in row:
            raise ValueError("This is one of Outsize's own rows. Skip those with is_item, or use unpack_rows.")
        values = ValueReader(partial(self._fetch, row), self._max_item_size, self._max_elements)
        unpacked = {}
        for name, value in row.items():
            if name not in omitted:
                with self._reading(row, name):
                    envelope = self._envelope(item, row, name)
                    unpacked[name] = values.read(envelope) if envelope else value
        return unpacked

    def unpack_rows(
        self,
        rows: Iterable[Mapping[str, Any]],
        *,
        omit: Collection[str] = (),
        on_unreadable: Callable[[UnreadableValueError], object] | None = None,
    ) -> Iterator[Item]:
        """Unpacks the rows of a query or scan one at a time, and leaves out Outsize's own.

        An unreadable item raises its error. If `on_unreadable` is given, that gets the error and the item is skipped.
        """
        for row in filter(self.is_item, rows):
            try:
                item = self.unpack(row, omit=omit)
            except UnreadableValueError as error:
                if on_unreadable is None:
                    raise
                on_unreadable(error)
            else:
                yield item

    def blob(self, item: Mapping[str, Any], attribute: str) -> Blob:
        """Returns a handle on a blob of an item that has not been unpacked. `max_item_size` does not bind it.

        Any other binary value is unpacked at once, and reads as a blob of type `application/octet-stream`.
        """
        row = low_level(item)
        if attribute not in row:
            raise ValueError(f"The item has no attribute {attribute!r}.")
        with self._reading(row, attribute):
            envelope = self._envelope(item, row, attribute)
            if envelope and isinstance(envelope.body, BlobPointer):
                pointer = envelope.body.pointer
                objects = self._objects(self._key(row, pointer))
                stream = partial(self._stream, row, attribute, objects, pointer)
                key = objects.object_key(pointer)
                return Blob(pointer.length, envelope.body.content_type, objects.bucket, key, stream)
        content = self.unpack(item, omit=row.keys() - {attribute})[attribute].get("B")
        if content is None:
            raise ValueError(f"Attribute {attribute!r} is not binary, so it can't be read as a blob.")
        return Blob(len(content), "application/octet-stream", None, None, lambda: iter([content]))

    @cached_property
    def _schema(self) -> Schema:
        table = self._dynamodb.describe_table(TableName=self._table)["Table"]
        names = {key["KeyType"]: key["AttributeName"] for key in table["KeySchema"]}
        types = {each["AttributeName"]: each["AttributeType"] for each in table["AttributeDefinitions"]}
        return Schema(names["HASH"], names.get("RANGE"), types)

    @contextmanager
    def _reading(self, row: Item, attribute: str) -> Iterator[None]:
        try:
            yield
        except CheckError as failed:
            key = self._schema.key_attributes(row)
            raise UnreadableValueError(failed.reason, self._table, key, attribute, failed.detail) from failed.__cause__

    def _envelope(self, given: Mapping[str, Any], row: Item, name: str) -> Envelope | None:
        text, binary = row[name].get("S", ""), row[name].get("B", b"")
        has_magic = text.startswith(MAGIC_IN_BASE64) or binary.startswith(MAGIC)
        disguised = None if has_magic else unmask(row[name])
        if not (has_magic or disguised) or name in self._schema.key_attributes(row):
            return None
        if disguised and isinstance(given[name].get("B"), str):
            raise ValueError(
                f"Attribute {name!r:.300} holds an envelope that is still in Base64."
                " Pass a record from Kinesis through outsize.from_kinesis first."
                " If the row itself holds it so, run outsize verify."
            )
        if disguised and not writers_of(disguised) <= self._readable:
            # An audit table, say, holds another table's pointer on purpose.
            return None
        require(
            binary.startswith(MAGIC),
            "A client without Outsize wrote its envelope back as Base64 or as numbers. Decode it until it starts with"
            " the byte 0xfc, and store that as binary.",
            Reason.WRITTEN_BACK_AS_STRING,
        )
        return parse(binary)

    def _fetch(self, row: Item, pointers: list[Pointer]) -> list[bytes]:
        key, place = self._key(row, pointers[0]), pointers[0].place
        if place is Form.OWN_TABLE:
            return self._own_rows(key).fetch(pointers)
        if place is Form.PARTS_TABLE:
            return self._parts_table_rows(key).fetch(pointers)
        return self._objects(key).fetch(pointers)

    def _key(self, row: Item, pointer: Pointer) -> Key:
        """Gives the key under which the pointer's parts are, if this reader may read them."""
        require(
            pointer.place is Form.OWN_TABLE or pointer.table in self._readable,
            f"Its parts belong to table {pointer.table}. If the item was restored or copied from there, add that table"
            " to the reader's read_parts_of.",
            Reason.OTHER_TABLE,
        )
        return self._schema.key(row)

    def _own_rows(self, key: Key) -> Rows:
        schema = self._schema
        if schema.sort is None or not schema.can_hold_parts:
            raise CheckError(Reason.MISSING_PART, "It points at part rows, which a table with these keys can't hold.")
        return Rows(self._dynamodb, self._table, schema.sort, partial(schema.own_table_key, key), key.canonical())

    def _parts_table_rows(self, key: Key) -> Rows:
        if self._parts_table is None:
            raise CheckError(Reason.NO_STORE, "It is in a parts table. Give the reader the writers' parts_table.")
        return Rows(self._dynamodb, self._parts_table, "sk", key.parts_table_key, key.canonical())

    def _objects(self, key: Key) -> Objects:
        if self._bucket is None:
            raise CheckError(Reason.NO_STORE, "It is in S3. Give the reader s3 and the writers' bucket.")
        return Objects(
            self._s3, self._bucket, self._expected_bucket_owner, lambda part: self._prefix + key.object_name(part)
        )

    def _stream(self, row: Item, attribute: str, objects: Objects, pointer: Pointer) -> Iterator[bytes]:
        digest = hashlib.sha256()
        with self._reading(row, attribute), closing(objects.stream(pointer)) as chunks:
            for chunk in chunks:
                digest.update(chunk)
                yield chunk
            check_digest(pointer, digest.digest())


def _name_of(table: str) -> str:
    match = _TABLE.fullmatch(table)
    if not match:
        raise ValueError(f"{table!r:.300} is not a table's name or ARN.")
    return match[1]


def _names(argument: str, names: Collection[str]) -> Collection[str]:
    if isinstance(names, str):
        raise ValueError(f"{argument} takes a list of names, so give [{names!r:.300}].")
    return names
