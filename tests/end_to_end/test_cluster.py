"""`serve` and separate workers, over TLS on loopback."""

import json
import signal

import pytest
from harness import finish, make_rows, tsv_rows, wait_for, write_csv

REMOTE = ["--access", "cluster.json"]
QUICK = ["--learners", "nb,c45", "--no-meta-features"]


@pytest.fixture
def table(tmp_path):
    return write_csv(tmp_path / "t.csv", make_rows(300))


def serve(faultgrid, *options):
    return faultgrid.serve("--store", "served", *REMOTE, *options)


def without_times(answer):
    for table in answer["tables"]:
        del table["meta_features_cpu_seconds"]
        for cell in table["scores"]:
            del cell["cpu_seconds"]
    return answer


def test_a_worker_that_starts_first_in_an_empty_folder_gives_the_local_scores(
    faultgrid, tmp_path, table
):
    empty = tmp_path / "empty"
    empty.mkdir()
    worker = faultgrid.start("worker", "--access", "../cluster.json", "--threads", 1, cwd=empty)
    assert "waiting for the coordinator" in worker.stderr.readline()
    serve(faultgrid, "--threads", 0)

    remote = faultgrid.json("grid", table, *REMOTE)
    assert not faultgrid.store.exists() and not list(empty.iterdir())
    assert without_times(remote) == without_times(faultgrid.json("grid", table))
    worker.send_signal(signal.SIGTERM)
    finish(worker, 0)


def test_a_job_without_workers_says_so_and_outlasts_a_restart(faultgrid, table):
    server = serve(faultgrid, "--threads", 0)
    client = faultgrid.start("grid", table, *QUICK, *REMOTE, "--format", "tsv")
    assert any("waiting for a worker to connect" in line for line in client.stderr)
    assert "a worker to connect" in faultgrid("jobs", "show", 1, *REMOTE).stdout
    server.kill()
    server.wait()
    serve(faultgrid, "--threads", 1)
    assert len(tsv_rows(finish(client).stdout)) == 2


def test_a_wrong_token_or_certificate_is_refused(faultgrid, tmp_path):
    serve(faultgrid, "--threads", 0)
    faultgrid.serve("--store", "other", "--access", "other.json", "--threads", 0)
    good, other = (json.loads((tmp_path / f"{n}.json").read_text()) for n in ("cluster", "other"))
    assert (tmp_path / "cluster.json").stat().st_mode & 0o777 == 0o600
    assert good["address"].startswith("127.0.0.1:")

    (tmp_path / "bad.json").write_text(json.dumps(good | {"token": other["token"]}))
    for command in ("status", "jobs", "stop", "worker"):
        refusal = faultgrid(command, "--access", "bad.json", status=1).stderr
        assert "refused the token" in refusal and other["token"] not in refusal
    (tmp_path / "bad.json").write_text(json.dumps(good | {"certificate": other["certificate"]}))
    assert "cannot reach" in faultgrid("status", "--access", "bad.json", status=1).stderr
    assert "Coordinator" in faultgrid("status", *REMOTE).stdout


@pytest.mark.parametrize(("limit", "value"), [("--task-time", "100ms"), ("--task-memory", "1M")])
def test_a_task_past_a_limit_is_named(faultgrid, table, limit, value):
    serve(faultgrid, "--threads", 1, limit, value)
    learners = ["--learners", "mlp:epochs=1000000", "--no-meta-features"]
    result = faultgrid("grid", table, *learners, *REMOTE, status=1)
    assert "mlp:epochs=1000000 on t failed" in result.stderr and limit in result.stderr


def test_serve_replaces_an_idle_coordinator_but_not_another_serve(faultgrid):
    faultgrid("jobs")
    server = faultgrid.serve("--threads", 0)
    assert f":{server.pid}; end it with" in faultgrid("serve", status=1).stderr
    faultgrid("stop")
    finish(server, 0)


def test_serve_takes_neither_a_used_port_nor_a_users_file(faultgrid, tmp_path, table):
    serve(faultgrid, "--threads", 0)
    address = json.loads((tmp_path / "cluster.json").read_text())["address"]
    assert "cannot listen" in faultgrid("serve", "--listen", address, status=1).stderr
    before = table.read_text()
    faultgrid("serve", "--access", table, status=2)
    assert table.read_text() == before


def test_a_worker_gives_up_after_its_patience(faultgrid):
    result = faultgrid("worker", *REMOTE, "--patience", "200ms", "--threads", 1, status=1)
    assert "gives up after 200ms" in result.stderr


def test_a_worker_rejoins_a_restarted_coordinator(faultgrid):
    faultgrid.start("worker", *REMOTE, "--threads", 1)
    for _ in range(2):
        server = serve(faultgrid, "--threads", 0)
        wait_for(lambda: faultgrid.rows("status", *REMOTE))
        faultgrid("stop", *REMOTE)
        finish(server, 0)
