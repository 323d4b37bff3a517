"""The real text model, and what happens without it."""

import hashlib
import http.server
import json
import math
import os
import subprocess
import threading
from pathlib import Path

import pytest
from harness import BINARY, Faultgrid, wait_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "catalog"
FULL_MODEL = "Xenova/all-MiniLM-L6-v2"
# None of its words is in TC-103, "Flash in a dark room".
PARAPHRASE = ["--text", "LED stays unlit, nighttime shots underexposed", "--top", 3]


@pytest.fixture(scope="module")
def model():
    """The default model's folder. The first run downloads it."""
    tried = subprocess.run([BINARY, "model", "encode", "x"], capture_output=True, text=True)
    if tried.returncode != 0:
        assert not os.environ.get("FAULTGRID_REQUIRE_MODEL"), tried.stderr
        pytest.skip(f"the text model cannot be run: {tried.stderr}")
    return Path(subprocess.check_output([BINARY, "model", "fetch"], text=True).strip())


@pytest.fixture
def with_environment(tmp_path, monkeypatch):
    programs = []

    def make(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        programs.append(Faultgrid(tmp_path))
        return programs[-1]

    yield make
    for program in programs:
        program.close()


@pytest.fixture
def hub():
    """Serves `files`, each with the checksum of what `stated` has for it."""
    files, stated = {}, {}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.split("/", 5)[-1]
            self.send_response(200 if name in files else 404)
            self.send_header("ETag", hashlib.sha256(stated.get(name, b"")).hexdigest())
            self.send_header("Content-Length", str(len(files.get(name, b""))))
            self.end_headers()
            return files.get(name, b"")

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", files, stated
        server.shutdown()


def suggested(faultgrid, *arguments):
    return [row["test"] for row in faultgrid.rows("tests", "suggest", *arguments)]


def test_tokens_and_embeddings_are_those_of_sentence_transformers(faultgrid, model):
    recorded = json.loads(Path(__file__).with_name("sentence_transformers.json").read_text())
    texts = [case["text"] for case in recorded["cases"]]
    rows = faultgrid.json("model", "encode", "--model", FULL_MODEL, *texts)
    for case, row in zip(recorded["cases"], rows, strict=True):
        assert json.loads(row["tokens"]) == case["tokens"]
        pairs = zip(json.loads(row["embedding"]), case["embedding_times_1000"], strict=True)
        assert sum(a * b for a, b in pairs) / math.hypot(*case["embedding_times_1000"]) >= 0.999


def test_embeddings_find_paraphrases_and_duplicates_and_bpr_learns_at_once(faultgrid, model):
    faultgrid("tests", "import", EXAMPLE)
    for method in ("auto", "bpr"):
        assert "TC-103" in suggested(faultgrid, *PARAPHRASE, "--method", method)
    again = "Timeline stutters in a big library\nScrolling drops frames and shows gray squares."
    assert "duplicate of BUG-8" in faultgrid("tests", "suggest", "--text", again).stderr

    def scores():
        words = ["BUG-12", "--method", "bpr", "--list", "all"]
        return {row["test"]: row["score"] for row in faultgrid.json("tests", "suggest", *words)}

    before = scores()
    faultgrid("tests", "feedback", "BUG-12", "TC-303")
    after = scores()
    assert after["TC-303"] > before["TC-303"]
    jobs = faultgrid.json("jobs")
    faultgrid("stop")
    assert scores() == after
    assert faultgrid.json("jobs") == jobs
    faultgrid("tests", "undo")
    assert scores() == before


def test_suggestions_work_before_anything_is_encoded(faultgrid, model):
    faultgrid.serve("--threads", 0)
    faultgrid("tests", "import", EXAMPLE, "--detach")
    early = faultgrid("tests", "suggest", "BUG-12", "--top", 1)
    assert "TC-302" in early.stdout
    assert "still being encoded" in early.stderr
    faultgrid.start("worker", "--threads", 1)
    wait_for(lambda: not faultgrid.json("tests", "list")[0]["jobs"])
    assert faultgrid("tests", "suggest", "BUG-12").stderr == ""


def test_another_model_replaces_every_vector(faultgrid, model):
    faultgrid("tests", "import", EXAMPLE)
    quantized = faultgrid.rows("tests", "suggest", "BUG-12")
    faultgrid("tests", "import", "--model", FULL_MODEL)
    faultgrid("tests", "import", EXAMPLE, "--model", FULL_MODEL, "--catalog", "fresh")
    switched = faultgrid.rows("tests", "suggest", "BUG-12")
    assert switched == faultgrid.rows("tests", "suggest", "BUG-12", "--catalog", "fresh")
    assert switched != quantized


def test_the_papers_table_is_whole(faultgrid, model):
    rows = faultgrid.json("study", "tests", EXAMPLE, "--protocols", "paper")
    table = {(r["method"], r["measure"]): r["value"] for r in rows if r["protocol"] == "paper"}
    assert len(table) == 3 * 5 * 5 * 10
    assert table["bpr:mean:random:40", "recall@10"] == pytest.approx(10 / 24)
    assert table["bpr:embedding:all:100", "recall@10"] == 1
    starts = {r["method"]: r["value"] for r in rows if r["protocol"] == "paper:starts"}
    # Demšar's 2.343 for three methods, times the root of k (k + 1) / 6N.
    assert starts["nemenyi-cd"] == pytest.approx(2.343 * math.sqrt(12 / 60), abs=1e-3)
    assert starts["friedman-p"] < 0.05


def test_without_the_runtime_auto_works_and_says_so_once(with_environment, tmp_path):
    faultgrid = with_environment(FAULTGRID_ONNXRUNTIME=tmp_path / "missing.so")
    assert faultgrid("tests", "import", EXAMPLE).stderr.count("without embeddings") == 1
    answer = faultgrid("tests", "suggest", "BUG-11", "BUG-12", "--top", 1)
    assert "TC-307" in answer.stdout
    assert answer.stderr.count("without embeddings") == 1
    refusal = faultgrid("tests", "suggest", "BUG-12", "--method", "bpr", status=1)
    assert "needs embeddings" in refusal.stderr


def test_a_download_is_checked_and_then_kept(model, with_environment, hub, tmp_path):
    address, files, stated = hub
    faultgrid = with_environment(HF_ENDPOINT=address, XDG_CACHE_HOME=tmp_path / "cache")
    stated["tokenizer.json"] = (model / "tokenizer.json").read_bytes()
    stated["onnx/model.onnx"] = (model / "onnx" / "model_quantized.onnx").read_bytes()
    files |= stated | {"onnx/model.onnx": b"damaged"}
    assert "SHA-256" in faultgrid("model", "fetch", "some/model", status=1).stderr
    assert "without embeddings" in faultgrid("tests", "import", EXAMPLE).stderr

    files |= stated
    folder = faultgrid("model", "fetch", "some/model").stdout.strip()
    files.clear()
    for name in ("some/model", folder):
        assert faultgrid.json("model", "encode", "--model", name, "x")[0]["tokens"][:4] == "[101"
