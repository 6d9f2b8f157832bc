"""Writes tables of steps to Parquet or CSV, a few games at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import IO

import pyarrow as pa
from pyarrow import csv, parquet

from croprl_league.text import inert

_GROUP_BYTES = 16 * 2**20  # of games held before they are written


def write_parquet(tables: Iterator[pa.Table], file: IO[bytes]) -> None:
    first = next(tables)
    # Without the Arrow schema, shared text reads back as plain text, not as pandas' categories.
    options = {"compression": "zstd", "store_schema": False, "write_statistics": ["replay", "bot", "step", "seat"]}
    with parquet.ParquetWriter(file, first.schema, **options) as writer:
        writer.add_key_value_metadata(first.schema.metadata)
        held, size = [], 0
        for table in chain([first], tables):
            held.append(table)
            if (size := size + table.get_total_buffer_size()) > _GROUP_BYTES:
                writer.write_table(pa.concat_tables(held).unify_dictionaries())
                held, size = [], 0
        if held:
            writer.write_table(pa.concat_tables(held).unify_dictionaries())


def write_csv(tables: Iterator[pa.Table], file: IO[bytes]) -> None:
    for index, table in enumerate(tables):
        columns = [_inert(column.combine_chunks()) for column in table.columns]
        csv.write_csv(
            pa.table(columns, list(map(inert, table.column_names))), file, csv.WriteOptions(include_header=not index)
        )


def _inert(column: pa.Array) -> pa.Array:
    if not (pa.types.is_string(column.type) or pa.types.is_dictionary(column.type)):
        return column
    coded = column.dictionary_encode()
    return pa.array(list(map(inert, coded.dictionary.to_pylist())), pa.string()).take(coded.indices)
