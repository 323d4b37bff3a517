"""The peers. Each runs in a process of its own, on one thread, after an untimed warm-up."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from bench.common import machine

ORIGINAL = "sentence-transformers/all-MiniLM-L6-v2"
ONNX_COPY = "Xenova/all-MiniLM-L6-v2"
DIMENSION = 384


def ask(peer: Callable[..., Any], *arguments: object) -> Any:
    answer = subprocess.check_output(
        [sys.executable, "-m", __name__, peer.__name__],
        input=json.dumps(arguments),
        text=True,
        env=machine.single_threaded_environment() | {"TOKENIZERS_PARALLELISM": "false"},
    )
    return json.loads(answer)


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _encoding_seconds(work: Callable[[], object]) -> tuple[float, float]:
    """The CPU time of the work alone, and of the process from its start."""
    return _cpu_seconds(work), time.process_time()


def sentence_transformers_output(texts: list[str]) -> list[dict[str, Any]]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ORIGINAL, device="cpu")
    return [
        {
            "tokens": model.tokenizer(text, truncation=True, max_length=model.max_seq_length)[
                "input_ids"
            ],
            "embedding": model.encode(text).tolist(),
        }
        for text in texts
    ]


def sentence_transformers_seconds(texts: list[str]) -> tuple[float, float]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ORIGINAL, device="cpu")
    model.encode(texts[:8])
    return _encoding_seconds(lambda: model.encode(texts))


def fastembed_seconds(texts: list[str], network: str, batch: int) -> tuple[float, float]:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(
        ONNX_COPY, PoolingType.MEAN, True, ModelSource(hf=ONNX_COPY), DIMENSION, network
    )
    model = TextEmbedding(ONNX_COPY, threads=1)
    list(model.embed(texts[:8]))
    # It pads a batch to its longest text, and does not sort them itself.
    return _encoding_seconds(lambda: list(model.embed(sorted(texts, key=len), batch_size=batch)))


def implicit_updates_per_second(links: list[list[int]], bugs: int, tests: int) -> float:
    """Only the linked bugs get a row, so that it pays for no others."""
    from implicit.cpu.bpr import BayesianPersonalizedRanking
    from scipy.sparse import csr_matrix

    rows, columns = np.array(links).T
    matrix = csr_matrix((np.ones(len(links), np.float32), (rows, columns)), shape=(bugs, tests))
    matrix = matrix[np.unique(rows)]

    def train(iterations: int) -> None:
        # An iteration is one update for each link. It adds a bias to the factors.
        model = BayesianPersonalizedRanking(
            DIMENSION - 1, 0.001, 0.01, iterations=iterations, num_threads=1, random_state=0
        )
        model.fit(matrix, show_progress=False)

    train(1)
    iterations = 6_000_000 // len(links)
    return iterations * len(links) / _cpu_seconds(lambda: train(iterations))


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](*json.load(sys.stdin)), sys.stdout)
