"""Tab-separated files with a header line."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

from bench.common.errors import BenchError


def parse_tsv(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def read_tsv(path: Path, required: Sequence[str]) -> list[dict[str, str]]:
    rows = parse_tsv(path.read_text())
    if not rows or not all(column in rows[0] for column in required):
        raise BenchError(f"{path} must have rows with the columns {', '.join(required)}")
    return rows


def write_tsv(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """The first row's keys are the header."""
    lines = [rows[0].keys(), *(map(str, row.values()) for row in rows)]
    path.write_text("".join("\t".join(cells) + "\n" for cells in lines))
