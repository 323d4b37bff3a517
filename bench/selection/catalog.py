"""Training and answering, on a catalog of the paper's size."""

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from bench.common import markdown
from bench.selection import encoding, generated, peers
from bench.selection.generated import BUGS, LINKS, TESTS, Writer
from bench.selection.server import Server, serving

CATALOG = "bench"
REPORTS = 100
# Of each link: 100 epochs of 20 negatives.
UPDATES = 2000


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def _milliseconds(seconds: float) -> str:
    return f"{markdown.figure(1000 * seconds)} ms"


def _latencies(binary: Path, server: Server, reports: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Means over the reports. The client is in Python, over TLS."""
    texts = ["\n".join(report) for report in reports]
    loading = min(_seconds(encoding.encode, binary, [""]) for _ in range(3))
    alone = (_seconds(encoding.encode, binary, ["", *texts]) - loading) / len(texts)

    def suggest(item: dict[str, str]) -> None:
        request = {"catalog": CATALOG, "bugs": [item], "top": 20, "author": "bench"}
        server.catalogs.SuggestTests(server.messages.SuggestTestsRequest(**request))

    def give_feedback(item: dict[str, str]) -> None:
        header = {"catalog": CATALOG, "request_id": os.urandom(16), "author": "bench"}
        server.catalogs.GiveFeedback(
            server.messages.GiveFeedbackRequest(header=header, bug=item, relevant=["test-1"])
        )

    items = [{"summary": head, "details": rest, "component": "part 1"} for head, rest in reports]
    suggest({"summary": "warm up"})
    figures = {"encoding alone": _milliseconds(alone)}
    for name, call in [("suggestion", suggest), ("feedback", give_feedback)]:
        before = server.cpu_seconds()
        wait = fmean(_seconds(call, item) for item in items)
        cpu = (server.cpu_seconds() - before) / len(items)
        figures[f"{name}, server's CPU"] = f"{_milliseconds(cpu)} ({cpu / alone:.2f}x)"
        figures[f"{name}, client's wait"] = f"{_milliseconds(wait)} ({wait / alone:.2f}x)"
    return figures


def _train(server: Server, folder: Path, count: int) -> dict[str, str]:
    links = generated.make_links(count)
    # Dating the links from now keeps an earlier run's training from being reused.
    file = generated.write_links(folder, links, int(time.time()))
    server.run("tests", "import", file, "--catalog", CATALOG)
    job = next(job["id"] for job in server.json("jobs") if job["title"].startswith("training"))
    steps = {row["step"]: row["cpu_seconds"] for row in server.json("jobs", "results", str(job))}
    ours = count * UPDATES / steps["bpr"]
    theirs = peers.ask(peers.implicit_updates_per_second, links, BUGS, TESTS)
    return {
        "BPR, million updates per CPU second": f"{ours / 1e6:.1f}",
        "The same for implicit": f"{theirs / 1e6:.1f}",
        "Ratio": f"{ours / theirs:.1f}x",
        "Training auto, CPU": f"{steps['auto']:.1f} s",
    }


def _measure(
    binary: Path, store: Path, writer: Writer, distinct: int, links: int
) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as name, serving(binary, store, threads=1) as server:
        server.catalogs.DeleteCatalog(server.messages.DeleteCatalogRequest(catalog=CATALOG))
        writer.write_items(Path(name), "bug", BUGS, distinct)
        writer.write_items(Path(name), "test", TESTS, TESTS)
        server.run("tests", "import", name, "--catalog", CATALOG)
        figures = _train(server, Path(name), links)
        reports = [writer.text("report", number) for number in range(REPORTS)]
        for label, texts in [
            ("Report of 50 words", reports),
            ("Summary of 8 words", [(summary, "") for summary, _ in reports]),
        ]:
            for step, figure in _latencies(binary, server, texts).items():
                figures[f"{label}: {step}"] = figure
        figures["Server's peak memory, with the import"] = f"{server.peak_bytes() / 1e6:.0f} MB"

    with serving(binary, store, threads=1) as server:
        words = ["tests", "suggest", "--catalog", CATALOG, "--text", reports[0][0]]
        jobs = len(server.json("jobs"))
        figures["First `tests suggest` after a start"] = f"{_seconds(server.run, *words):.2f} s"
        figures["Jobs that it started"] = str(len(server.json("jobs")) - jobs)
        figures["The next `tests suggest`"] = _milliseconds(_seconds(server.run, *words))
    return figures


def speed(binary: Path, store: Path, writer: Writer, distinct: int) -> str:
    columns = [_measure(binary, store, writer, distinct, links) for links in (LINKS, 10 * LINKS)]
    return markdown.section(
        f"A catalog of {BUGS:,} bugs ({distinct:,} distinct texts at most) and {TESTS:,} tests",
        markdown.table(
            ["", f"{LINKS:,} links", f"{10 * LINKS:,} links"],
            [[name, *(column[name] for column in columns)] for name in columns[0]],
        ),
    )
