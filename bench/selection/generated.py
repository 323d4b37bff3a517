"""Generated catalogs. The texts are random English words on topics, good for timing only."""

import csv
import itertools
import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

# The size of the paper's data.
BUGS = 83_139
TESTS = 11_352
LINKS = 3_054

COMPONENTS = 120
TEAMS = 12
SUMMARY_WORDS = 8


class Writer:
    """Half of a text's words are common ones, by Zipf's law, and half are of its component."""

    def __init__(self, tokenizer_file: Path) -> None:
        vocabulary = json.loads(tokenizer_file.read_text())["model"]["vocab"]
        self._words = [w for w in vocabulary if w.isascii() and w.isalpha() and len(w) > 1]
        self._zipf = list(itertools.accumulate(1 / (1 + i) for i in range(len(self._words))))
        draw = random.Random(0)
        self._topics = [draw.sample(self._words, 300) for _ in range(COMPONENTS)]

    def text(self, kind: str, number: int) -> tuple[str, str]:
        """A summary and details of about 50 words in all, on component `number % COMPONENTS`."""
        draw = random.Random(f"{kind} {number}")
        count = SUMMARY_WORDS + min(200, round(draw.lognormvariate(3.5, 0.7)))
        words = draw.choices(self._words, cum_weights=self._zipf, k=count // 2)
        topic = self._topics[number % COMPONENTS]
        words += draw.choices(topic, cum_weights=self._zipf[: len(topic)], k=count - len(words))
        draw.shuffle(words)
        return " ".join(words[:SUMMARY_WORDS]), " ".join(words[SUMMARY_WORDS:])

    def write_items(self, folder: Path, kind: str, count: int, distinct: int) -> Path:
        """`kind` is "bug" or "test". After `distinct` items, the texts repeat."""
        distinct = distinct if distinct >= count else max(1, distinct // COMPONENTS) * COMPONENTS
        texts = [self.text(kind, number) for number in range(min(count, distinct))]
        rows = (
            [f"{kind}-{n}", f"team {n % TEAMS}", f"part {n % COMPONENTS}", *texts[n % distinct]]
            for n in range(count)
        )
        header = ["key", "team", "component", "summary", "details"]
        return _write_csv(folder / f"{kind}s.csv", header, rows)


def make_links(count: int) -> list[tuple[int, int]]:
    """Distinct pairs of a bug and a test of its component. Some tests fail far more often."""
    draw = random.Random(0)
    links: dict[tuple[int, int], None] = {}
    while len(links) < count:
        bug = draw.randrange(BUGS)
        for _ in range(draw.choice([1, 1, 1, 2, 3])):
            place = int(draw.random() ** 3 * (TESTS // COMPONENTS))
            links[bug, place * COMPONENTS + bug % COMPONENTS] = None
    return list(links)[:count]


def write_links(folder: Path, links: Sequence[tuple[int, int]], last_time: int) -> Path:
    rows = (
        [f"bug-{bug}", f"test-{test}", str(last_time - 600 * (len(links) - place))]
        for place, (bug, test) in enumerate(links)
    )
    return _write_csv(folder / "links.csv", ["bug", "test", "timestamp"], rows)


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(itertools.chain([header], rows))
    return path
