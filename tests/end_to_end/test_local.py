"""The coordinator that commands start by themselves: reuse, resumption, crashes and its exit."""

import os
import re
import shutil
import signal
import subprocess

from harness import BINARY, finish, make_rows, tsv_rows, wait_for, write_csv

QUICK = ["--learners", "nb,c45", "--no-meta-features"]
# Would take hours, unless it is stopped.
ENDLESS = "mlp:epochs=1000000:hidden=200"


def scores(rows):
    return [(row["table"], row["learner"], row["auc"], row["balance"]) for row in rows]


def coordinator_pid(faultgrid):
    return int(re.search(r"Coordinator \S+:(\d+)", faultgrid("status").stdout)[1])


def worker_pids(faultgrid, *states):
    workers = faultgrid.rows("status")
    return [int(one["worker"].split(":")[1]) for one in workers if one["state"] in states]


def job(faultgrid, number):
    return faultgrid.json("jobs", "show", number)[0]


def test_a_repeat_computes_nothing_and_a_new_table_only_itself(faultgrid, tmp_path):
    write_csv(tmp_path / "tables" / "a.csv", make_rows(seed=1))
    first = faultgrid("grid", "tables", *QUICK)
    faultgrid("stop")
    again = faultgrid("grid", "tables", *QUICK)
    write_csv(tmp_path / "tables" / "b.csv", make_rows(seed=2))
    wider = faultgrid("grid", "tables", *QUICK)
    assert again.stdout == first.stdout
    assert "2 computed, 0 reused" in first.stderr
    assert "0 computed, 2 reused" in again.stderr
    assert "2 computed, 2 reused" in wider.stderr


def test_one_worker_and_four_give_identical_scores(faultgrid, tmp_path):
    for seed in range(3):
        write_csv(tmp_path / "tables" / f"t{seed}.csv", make_rows(seed=seed))
    one, four = (faultgrid.rows("grid", "tables", "--threads", n, "--store", n) for n in (1, 4))
    assert scores(one) == scores(four)
    assert scores(one) != scores(faultgrid.rows("grid", "tables", "--seed", 2))


def test_ctrl_c_stops_the_work_and_the_same_command_resumes_it(faultgrid, tmp_path):
    table = write_csv(tmp_path / "t.csv", make_rows(300))
    command = ["grid", table, "--learners", f"nb,{ENDLESS}", "--no-meta-features", "--threads", 2]
    for number in (1, 2):
        process = faultgrid.start(*command)
        wait_for(lambda: worker_pids(faultgrid, "busy"))
        wait_for(lambda n=number: job(faultgrid, n)["computed"] + job(faultgrid, n)["reused"])
        (busy,) = worker_pids(faultgrid, "busy")
        process.send_signal(signal.SIGINT)
        assert "the same command resumes it" in finish(process, 130).stderr
        wait_for(lambda pid=busy: not os.access(f"/proc/{pid}", os.F_OK))

    assert (job(faultgrid, 2)["computed"], job(faultgrid, 2)["reused"]) == (0, 1)
    assert [row["learner"] for row in faultgrid.rows("jobs", "results", 2, status=1)] == ["nb"]


def test_killing_a_worker_and_the_coordinator_changes_no_score(faultgrid, tmp_path):
    table = write_csv(tmp_path / "t.csv", make_rows(200))
    command = ["grid", table, "--learners", "mlp", "--repeats", 60, "--format", "tsv"]
    process = faultgrid.start(*command, "--threads", 1)
    worker = wait_for(lambda: worker_pids(faultgrid, "busy"))[0]
    os.kill(worker, signal.SIGKILL)
    # Frozen, the next worker keeps the job running until the coordinator is killed too.
    worker = wait_for(lambda: set(worker_pids(faultgrid, "busy")) - {worker}).pop()
    os.kill(worker, signal.SIGSTOP)
    os.kill(coordinator_pid(faultgrid), signal.SIGKILL)
    os.kill(worker, signal.SIGKILL)

    disturbed = tsv_rows(finish(process).stdout)
    assert scores(disturbed) == scores(tsv_rows(faultgrid(*command, "--store", "calm").stdout))


def test_a_short_job_does_not_wait_behind_a_long_task(faultgrid, tmp_path):
    table = write_csv(tmp_path / "t.csv", make_rows(300))
    long = faultgrid("grid", table, "--learners", ENDLESS, "--threads", 1, "--detach").stdout
    wait_for(lambda: worker_pids(faultgrid, "busy"))
    assert len(faultgrid.rows("grid", table, *QUICK)) == 2
    assert job(faultgrid, long.strip())["state"] == "running"


def test_a_detached_job_can_be_watched_listed_and_deleted(faultgrid, tmp_path):
    table = write_csv(tmp_path / "t.csv", make_rows())
    assert faultgrid("grid", table, *QUICK, "--detach").stdout == "1\n"
    assert faultgrid.rows("jobs", "watch", 1) == faultgrid.rows("grid", table, *QUICK)
    faultgrid("jobs", "delete", 1)
    assert [(one["id"], one["state"]) for one in faultgrid.rows("jobs")] == [("2", "succeeded")]
    assert "there is no job 1" in faultgrid("jobs", "results", 1, status=2).stderr


def test_commands_that_start_together_share_one_coordinator(faultgrid, tmp_path):
    table = write_csv(tmp_path / "t.csv", make_rows())
    processes = [faultgrid.start("grid", table, *QUICK) for _ in range(4)]
    assert len({finish(process).stdout for process in processes}) == 1
    assert [one["state"] for one in faultgrid.rows("jobs")] == ["succeeded"] * 4


def test_a_store_may_have_a_long_path_and_is_closed_to_others(faultgrid, tmp_path):
    store = tmp_path / ("long " * 30) / "store"
    faultgrid("grid", write_csv(tmp_path / "t.csv", make_rows()), *QUICK, "--store", store)
    assert [(store / name).stat().st_mode & 0o777 for name in ("", "run", "db")] == [0o700] * 3


def test_the_coordinator_exits_when_its_store_is_gone(faultgrid):
    faultgrid("jobs")
    pid = coordinator_pid(faultgrid)
    shutil.rmtree(faultgrid.store)
    # An orphan that nobody reaps stays listed, but without its program.
    wait_for(lambda: not os.access(f"/proc/{pid}/exe", os.F_OK), seconds=20)


def test_another_build_replaces_an_idle_coordinator_but_not_a_busy_one(faultgrid, tmp_path):
    notes = subprocess.check_output(["readelf", "--notes", BINARY], text=True)
    build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", notes)[1])
    other = tmp_path / "other"
    other.write_bytes(BINARY.read_bytes().replace(build_id, build_id[::-1]))
    other.chmod(0o755)
    table = write_csv(tmp_path / "t.csv", make_rows(300))

    faultgrid("jobs")
    idle = coordinator_pid(faultgrid)
    faultgrid("grid", table, "--learners", ENDLESS, "--detach", binary=other)
    busy = coordinator_pid(faultgrid)
    assert busy != idle
    assert f":{busy}, another build" in faultgrid("grid", table, *QUICK, status=1).stderr


def test_a_store_of_a_newer_format_is_refused(faultgrid):
    faultgrid.store.mkdir()
    (faultgrid.store / "faultgrid-format").write_text("2\n")
    assert "upgrade faultgrid" in faultgrid("jobs", status=1).stderr


def test_a_worker_whose_pool_died_while_it_started_does_not_linger(faultgrid):
    faultgrid.serve("--threads", 0)
    orphan = faultgrid.start("worker", "--role", "member", "--parent", 2**31 - 1)
    assert orphan.wait(timeout=60) == 0
