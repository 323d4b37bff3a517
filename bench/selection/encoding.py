"""Encoding: its agreement with sentence-transformers, and its speed."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bench.common import faultgrid, markdown
from bench.selection import peers
from bench.selection.generated import Writer

HARD_TEXTS = [
    "Crash when saving a bookmark",
    "Não é possível abrir a câmera após a atualização; Größe ändern, İstanbul, ÉCOLE",
    "相机无法打开 カメラ 카메라 Камера не работает, ΟΔΟΣ, لا يعمل",
    "NullPointerException at org.example.HTTPServer$1.run(HTTPServer.java:42) \U0001f41b [SEP] x",
    "tab\tnew\nline\u00a0no-break\u200bzero \x07bell \ufb01le e\u0301 “quoted” " + "z" * 120,
    "The upload stops after the connection drops, and does not resume. " * 60,
]


def encode(binary: Path, texts: Sequence[str], model: str = "default") -> list[dict[str, Any]]:
    command = [str(binary), "model", "encode", "--model", model, "--format", "json", "--", *texts]
    rows = json.loads(subprocess.check_output(command))
    return [{name: json.loads(cell) for name, cell in row.items()} for row in rows]


def agreement(binary: Path, writer: Writer) -> str:
    texts = HARD_TEXTS + ["\n".join(writer.text("bug", number)) for number in range(30)]
    theirs = peers.ask(peers.sentence_transformers_output, texts)
    rows = []
    for model in (peers.ONNX_COPY, "default"):
        pairs = list(zip(encode(binary, texts, model), theirs, strict=True))
        cosines = [np.dot(a["embedding"], b["embedding"]) for a, b in pairs]
        same = sum(a["tokens"] == b["tokens"] for a, b in pairs)
        rows.append([model, f"{same} of {len(texts)}", f"{min(cosines):.5f}"])
    header = ["Model", "Texts with the same tokens", "Lowest cosine"]
    return markdown.section("Agreement with sentence-transformers", markdown.table(header, rows))


def _import_seconds(binary: Path, writer: Writer, count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        bugs = writer.write_items(Path(folder), "bug", count, count)
        return faultgrid.measure(binary, ["tests", "import", bugs], threads=1)[1].cpu_seconds


def speed(binary: Path, writer: Writer, count: int) -> str:
    texts = ["\n".join(writer.text("bug", number)) for number in range(count)]
    whole = _import_seconds(binary, writer, count)
    loaded = whole - _import_seconds(binary, writer, 1)
    seconds = {
        "faultgrid tests import": (loaded, whole),
        "sentence-transformers": peers.ask(peers.sentence_transformers_seconds, texts),
    }
    for name, network in [("", "onnx/model.onnx"), (", quantized", "onnx/model_quantized.onnx")]:
        seconds[f"fastembed{name}"] = min(
            peers.ask(peers.fastembed_seconds, texts, network, batch) for batch in (1, 16)
        )
    rows = [
        [name, f"{count / a:.0f}", f"{a / loaded:.2f}x", f"{count / b:.0f}", f"{b / whole:.2f}x"]
        for name, (a, b) in seconds.items()
    ]
    return markdown.section(
        f"Texts encoded per CPU second, of {count:,}",
        markdown.table(["Encoder", "Once loaded", "Ours is", "From the start", "Ours is"], rows),
        "Ours counts all processes. Once loaded, it is less the time of importing one text.",
    )
