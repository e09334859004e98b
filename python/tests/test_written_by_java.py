"""Reads what the Java client wrote to the local servers. `PythonReaderTest` writes it and then runs these tests."""

import base64
import copy
import json
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import boto3
import pytest
from botocore.config import Config

from builders import in_json, sealed
from outsize import Item, OutsizeError, Reader, Reason, UnreadableValueError, from_kinesis
from outsize._envelope import Manifest, Pointer, parse

if "OUTSIZE_WRITTEN" not in os.environ:
    pytest.skip("These tests need the servers that PythonReaderTest starts.", allow_module_level=True)

WRITTEN = json.loads(Path(os.environ["OUTSIZE_WRITTEN"]).read_bytes())
SETTINGS = WRITTEN["settings"]
each_table = pytest.mark.parametrize("shape", WRITTEN["tables"])


@cache
def client(endpoint: str) -> Any:
    return boto3.client(
        "s3" if endpoint == "s3" else "dynamodb",
        endpoint_url=SETTINGS[endpoint],
        region_name="us-east-1",
        aws_access_key_id=SETTINGS["credential"],
        aws_secret_access_key=SETTINGS["credential"],
        config=Config(proxies={}, s3={"addressing_style": "path"}),
    )


def reader_of(table: str, via: str = "watched", **changes: Any) -> Reader:
    stores = {"s3": client("s3"), "bucket": SETTINGS["bucket"], "parts_table": SETTINGS["partsTable"]}
    return Reader(client(via), table, **stores | changes)


def table_of(shape: str = "string") -> str:
    return WRITTEN["tables"][shape]["name"]


@cache
def scan(table: str) -> list[Item]:
    return [row for page in client("dynamoDb").get_paginator("scan").paginate(TableName=table) for row in page["Items"]]


def named(name: str, items: list[Item]) -> Item:
    [item] = [item for item in items if item.get("name") == {"S": name}]
    return item


def stored(name: str) -> Item:
    return named(name, scan(table_of()))


def written(name: str) -> Item:
    return named(name, WRITTEN["tables"]["string"]["items"])


def by_name(items: Any) -> dict[str, Item]:
    return {item["name"]["S"]: in_json(item) for item in items}


def reason(reader: Reader, item: Item) -> Reason:
    with pytest.raises(UnreadableValueError) as raised:
        reader.unpack(item)
    return raised.value.reason


def twice_in_base64(row: Item) -> Item:
    return in_json(
        {name: {"B": base64.b64encode(value["B"])} if "B" in value else value for name, value in row.items()}
    )


def test_java_wrote_every_form_codec_place_and_kind_of_row() -> None:
    rows = [row for shape in WRITTEN["tables"] for row in scan(table_of(shape))]
    envelopes = [row["v"]["B"] for row in rows if "v" in row]
    bodies = [parse(envelope).body for envelope in envelopes]
    pieces = [piece for body in bodies if isinstance(body, Manifest) for piece in body.pieces]

    forms_and_codecs = {(envelope[14], envelope[15]) for envelope in envelopes}
    assert forms_and_codecs >= {(form, codec) for form in (0, 2, 3, 4, 6) for codec in range(4)} | {(1, 1), (5, 0)}
    assert {piece.source.place for piece in pieces if isinstance(piece.source, Pointer)} == {2, 3, 4}
    assert any(piece.dropped for piece in pieces)
    assert {row["outsize:row"]["S"] for row in rows if "outsize:row" in row} == {"part", "mark", "note"}


@each_table
@pytest.mark.parametrize("source", ["boto3", "lambda", "kinesis"])
def test_rows_unpack_to_the_items_that_java_was_given(shape: str, source: str) -> None:
    convert = {"boto3": copy.deepcopy, "lambda": in_json, "kinesis": lambda row: from_kinesis(twice_in_base64(row))}
    rows = [convert[source](row) for row in scan(table_of(shape))]
    before = copy.deepcopy(rows)

    items = list(reader_of(table_of(shape)).unpack_rows(rows))

    assert len(items) == len(WRITTEN["tables"][shape]["items"])
    assert by_name(items) == by_name(WRITTEN["tables"][shape]["items"])
    assert rows == before


@each_table
def test_the_keys_alone_tell_items_from_other_rows(shape: str) -> None:
    reader = reader_of(table_of(shape))
    for row in scan(table_of(shape)):
        keys = {name: row[name] for name in ("id", "sort") if name in row}
        assert reader.is_item(in_json(keys)) == ("outsize:row" not in row)


@pytest.mark.parametrize("case", WRITTEN["damaged"], ids=lambda case: case["name"])
def test_damage_has_the_reason_that_java_gives(case: dict[str, Any]) -> None:
    with pytest.raises(UnreadableValueError) as raised:
        reader_of(case["table"]).unpack(case["row"])
    error = raised.value
    assert (error.reason.name, error.table, error.attribute) == (case["reason"], case["table"], "v")
    assert error.key == {name: case["row"][name] for name in ("id", "sort")}


def test_a_handler_gets_the_unreadable_items_and_the_rest_are_returned() -> None:
    moved = stored("offloaded GZIP") | {"id": {"S": "another item"}}
    rows = [stored("split GZIP"), moved, stored("split LZO")]
    errors: list[UnreadableValueError] = []

    items = reader_of(table_of()).unpack_rows(rows, on_unreadable=errors.append)

    assert list(by_name(items)) == ["split GZIP", "split LZO"]
    assert [(error.reason, error.key["id"]) for error in errors] == [(Reason.MISSING_PART, moved["id"])]
    with pytest.raises(UnreadableValueError, match="another item"):
        list(reader_of(table_of()).unpack_rows(rows))


def test_a_blob_streams_whatever_the_maximum(tmp_path: Path) -> None:
    reader = reader_of(table_of(), max_item_size=1000)
    content = base64.b64decode(written("blob")["v"]["B"])

    blob = reader.blob(in_json(stored("blob")), "v")
    blob.download_to(tmp_path / "image")

    assert (blob.size, blob.content_type) == (len(content), "image/png")
    assert (tmp_path / "image").read_bytes() == content
    assert max(map(len, blob.chunks())) < len(content)
    assert client("s3").head_object(Bucket=blob.bucket, Key=blob.key)["ContentLength"] == len(content)
    assert reason(reader, stored("blob")) is Reason.OVER_MAXIMUM
    assert set(reader.unpack(stored("blob"), omit=["v"])) == {"id", "sort", "name"}


@pytest.mark.parametrize("case", [c for c in WRITTEN["damaged"] if "blob" in c["name"]], ids=lambda case: case["name"])
def test_a_damaged_blob_does_not_replace_a_file(case: dict[str, Any], tmp_path: Path) -> None:
    (tmp_path / "image").write_text("old")
    with pytest.raises(UnreadableValueError, match=case["reason"]):
        reader_of(case["table"]).blob(case["row"], "v").download_to(tmp_path / "image")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_any_binary_value_reads_as_a_blob() -> None:
    blob = reader_of(table_of()).blob(stored("many rows"), "v")
    assert in_json(b"".join(blob.chunks())) == written("many rows")["v"]["B"]
    assert (blob.content_type, blob.key) == ("application/octet-stream", None)
    for attribute, complaint in (("name", "not binary"), ("absent", "no attribute")):
        with pytest.raises(ValueError, match=complaint):
            reader_of(table_of()).blob(stored("many rows"), attribute)


def test_the_limits_hold_for_all_the_values_of_an_item_together() -> None:
    item = stored("split GZIP")
    for limit in ({"max_item_size": parse(item["v"]["B"]).length}, {"max_elements": 500}):
        reader = reader_of(table_of(), **limit)
        assert in_json(reader.unpack(item)) == written("split GZIP")
        assert reason(reader, item | {"again": item["v"]}) is Reason.OVER_MAXIMUM


def test_a_missing_store_is_named() -> None:
    in_parts_table = named("split GZIP", scan(table_of("number")))
    assert reason(reader_of(table_of("number"), parts_table=None), in_parts_table) is Reason.NO_STORE
    assert reason(reader_of(table_of(), s3=None, bucket=None), stored("offloaded GZIP")) is Reason.NO_STORE
    assert reason(reader_of(table_of(), key_prefix="other"), stored("offloaded GZIP")) is Reason.MISSING_PART


@pytest.mark.parametrize("name", ["offloaded GZIP", "offloaded incremental GZIP", "blob"])
def test_a_copied_item_reads_the_parts_of_its_source_only_if_allowed(name: str) -> None:
    other = WRITTEN["damaged"][0]["table"]
    source = f"arn:aws:dynamodb:us-east-1:000000000000:table/{table_of()}"
    assert reason(reader_of(other), stored(name)) is Reason.OTHER_TABLE
    allowed = reader_of(other, read_parts_of=[source], key_prefix="outsize/")
    assert in_json(allowed.unpack(stored(name))) == written(name)


def test_the_expected_owner_is_sent_to_s3() -> None:
    owners = []

    def note(request: Any, **_: Any) -> None:
        owners.append(request.headers.get("x-amz-expected-bucket-owner"))

    client("s3").meta.events.register("before-sign.s3", note)
    try:
        reader_of(table_of(), expected_bucket_owner="123456789012").unpack(stored("offloaded GZIP"))
    finally:
        client("s3").meta.events.unregister("before-sign.s3", note)
    assert owners == ["123456789012"]


def test_rows_that_lag_or_come_back_unprocessed_are_read_again() -> None:
    assert in_json(reader_of(table_of(), via="lagging").unpack(stored("many rows"))) == written("many rows")


def test_rows_that_stay_unprocessed_are_not_reported_as_missing(monkeypatch: pytest.MonkeyPatch) -> None:
    pauses: list[float] = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    with pytest.raises(OutsizeError, match="unprocessed"):
        reader_of(table_of(), via="stalled").unpack(stored("split GZIP"))
    assert len(pauses) == 5
    assert pauses == sorted(pauses)


def test_threads_share_a_reader() -> None:
    names = [f"{rule} {codec}" for rule in ("split", "offloaded incremental") for codec in ("GZIP", "ZSTD", "LZO")]
    with ThreadPoolExecutor(4) as pool:
        items = pool.map(reader_of(table_of()).unpack, [stored(name) for name in names])
    assert in_json(list(items)) == [written(name) for name in names]


DISGUISES: dict[str, Callable[[bytes], dict[str, Any]]] = {
    "Base64": lambda data: {"B": base64.b64encode(data)},
    "Base64 three times": lambda data: {"S": base64.b64encode(base64.b64encode(base64.b64encode(data))).decode()},
    "numbers": lambda data: {"L": [{"N": str(byte)} for byte in data]},
    "signed numbers": lambda data: {"L": [{"N": str((byte ^ 128) - 128)} for byte in data]},
    "Uint8Array": lambda data: {"M": {str(index): {"N": str(byte)} for index, byte in enumerate(data)}},
    "Buffer": lambda data: {"M": {"type": {"S": "Buffer"}, "data": DISGUISES["numbers"](data)}},
}


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("name", ["compressed GZIP", "split GZIP", "offloaded incremental GZIP", "blob"])
def test_an_envelope_that_was_written_back_in_another_encoding_is_unreadable(name: str, disguise: str) -> None:
    item = stored(name)
    with pytest.raises(UnreadableValueError) as raised:
        reader_of(table_of()).unpack(item | {"v": DISGUISES[disguise](item["v"]["B"])})
    assert raised.value.reason is Reason.WRITTEN_BACK_AS_STRING


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_value_that_only_looks_so_is_plain(disguise: str) -> None:
    item = stored("split GZIP")
    envelope = item["v"]["B"]
    of_another_table = sealed(envelope[14:-1] + b"_")
    for data in (envelope[:9], envelope[:-1], of_another_table):
        own = item | {"v": DISGUISES[disguise](data)}
        assert reader_of(table_of()).unpack(own) == own


def test_mistaken_items_are_refused_with_the_remedy() -> None:
    reader = reader_of(table_of())
    item = stored("split GZIP")
    with pytest.raises(ValueError, match="from_kinesis"):
        reader.unpack(twice_in_base64(item))
    with pytest.raises(ValueError, match="every projection"):
        reader.unpack({"v": item["v"]})
    with pytest.raises(ValueError, match="every projection"):
        list(reader.unpack_rows([{"id": item["id"]}]))
    with pytest.raises(ValueError, match="is_item"):
        reader.unpack(next(row for row in scan(table_of()) if "outsize:row" in row))
    with pytest.raises(ValueError, match="list of names"):
        reader.unpack(item, omit="v")


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ({"bucket": None}, "both s3"),
        ({"s3": None}, "both s3"),
        ({"parts_table": "a/b"}, "name or ARN"),
        ({"read_parts_of": "products"}, "list of names"),
        ({"max_item_size": 0}, "at least 1"),
        ({"via": "s3"}, "boto3.client"),
    ],
)
def test_a_bad_setting_is_refused_at_once(setting: dict[str, Any], complaint: str) -> None:
    with pytest.raises(ValueError, match=complaint):
        reader_of(table_of(), **setting)
