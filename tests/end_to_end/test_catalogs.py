"""Catalogs, suggestions and feedback, without a text model."""

import csv
import math
import os
import shutil
import signal
from pathlib import Path

import pytest
from harness import finish, wait_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "catalog"
KINDS = ["bugs", "tests", "links", "feedback"]


@pytest.fixture
def loaded(faultgrid):
    faultgrid("tests", "import", EXAMPLE, "--model", "none")
    return faultgrid


def counts(faultgrid):
    (catalog,) = faultgrid.json("tests", "list")
    return [catalog[kind] for kind in KINDS]


def suggested(faultgrid, *arguments):
    return [row["test"] for row in faultgrid.rows("tests", "suggest", *arguments)]


def exported(faultgrid, name, *arguments):
    faultgrid("tests", "export", name, *arguments)
    return {kind: (faultgrid.folder / name / f"{kind}.csv").read_bytes() for kind in KINDS}


def test_an_import_finds_mentions_and_updates_without_duplicating(loaded, tmp_path):
    assert counts(loaded) == [12, 24, 12, 0]
    links = [(row["bug"], row["test"]) for row in loaded.rows("tests", "list", "links")]
    assert ("BUG-7", "TC-306") in links
    assert "Nothing is new" in loaded("tests", "import", EXAMPLE).stderr

    (tmp_path / "tests.csv").write_text("Key;Summary\ntc-101;Print a calendar\n")
    loaded("tests", "import", "tests.csv")
    assert counts(loaded) == [12, 24, 12, 0]
    best = loaded.rows("tests", "suggest", "--text", "calendar prints blank")[0]
    assert (best["test"], best["component"]) == ("TC-101", "Camera")


def test_suggestions_have_reasons_and_can_be_filtered_and_merged(loaded):
    rows = loaded.rows("tests", "suggest", "BUG-12")
    assert list(rows[0])[:4] == ["bug", "rank", "test", "score"]
    assert (len(rows), rows[0]["test"]) == (20, "TC-302")
    assert "failed for similar bug BUG-" in rows[0]["reason"]
    never_failed = loaded.rows("tests", "suggest", "BUG-11")[0]
    assert (never_failed["test"], never_failed["reason"][:22]) == (
        "TC-307",
        "matches: hide location",
    )

    assert set(suggested(loaded, "BUG-12", "--component", "editor")) == {"TC-207", "TC-208"}
    assert len(suggested(loaded, "BUG-12", "--team", "Capture")) == 7
    assert "'Cloud'" in loaded("tests", "suggest", "BUG-12", "--team", "Clod", status=2).stderr
    merged = suggested(loaded, "BUG-10", "BUG-11", "BUG-12", "--merge", "--top", 3)
    assert set(merged) == {"TC-105", "TC-307", "TC-302"}
    assert "TC-302" not in suggested(loaded, "BUG-2", "--list", "new", "--top", 0)
    assert suggested(loaded, "BUG-1", "--list", "popular")[0] == "TC-302"
    assert suggested(loaded, "--text", "Upload hangs. Seen in tc-208")[0] == "TC-208"


def test_feedback_changes_the_next_answer_survives_a_kill_and_can_be_undone(loaded):
    similar = ["--text", "Backup hangs at 98% when the network drops", "--top", 0]
    before = [loaded.rows("tests", "suggest", *words) for words in (["BUG-12"], similar)]
    rank_before = suggested(loaded, *similar).index("TC-208")

    server = loaded.serve()
    loaded("tests", "feedback", "BUG-12", "TC-208", "--irrelevant", "TC-302", "--author", "ana")
    live = loaded.rows("tests", "suggest", *similar)
    server.kill()
    server.wait()
    assert loaded.rows("tests", "suggest", *similar) == live
    assert suggested(loaded, *similar).index("TC-208") < rank_before
    after = loaded.rows("tests", "suggest", "BUG-12", "--top", 0, "--author", "bo")
    assert (after[0]["test"], after[0]["reason"]) == ("TC-208", "called relevant by ana")
    assert after[-1]["test"] == "TC-302"

    loaded("tests", "undo", "--author", "bo", status=2)
    loaded("tests", "undo", "--author", "ana")
    assert [loaded.rows("tests", "suggest", *words) for words in (["BUG-12"], similar)] == before


def test_feedback_on_a_new_report_stores_it_and_undo_removes_it(loaded):
    report = ["--text", "Filter colours stay\nUndo does nothing."]
    event = loaded("tests", "feedback", *report, "TC-208", "--key", "BUG-99").stdout.strip()
    assert suggested(loaded, "bug-99")[0] == "TC-208"
    assert "duplicate of BUG-99" in loaded("tests", "suggest", *report).stderr
    loaded("tests", "undo", event)
    assert counts(loaded) == [12, 24, 12, 0]


def test_the_catalog_measures_the_lists_that_testers_answered(loaded):
    shown = suggested(loaded, "BUG-12", "--top", 5)
    loaded("tests", "feedback", "BUG-12", shown[1], "TC-208")
    assert "TC-208" not in shown
    suggested(loaded, "BUG-11")
    loaded("tests", "feedback", "BUG-11")
    (catalog,) = loaded.json("tests", "list")
    assert (catalog["queries"], catalog["hit_share"], catalog["recall@10"]) == (2, 0.5, 0.5)
    second = 1 / math.log2(3)
    assert catalog["ndcg@10"] == pytest.approx(second / (1 + second))


def test_an_export_imports_again_without_loss_and_holds_no_formula(loaded, tmp_path):
    steps = '=SUM(A1)\n\t"quoted", semi; bar| é 相机'
    loaded("tests", "add", "test", "TC-1", "--summary", "'+1", f"--steps={steps}")
    loaded("tests", "add", "link", "BUG-11", "TC-1")
    suggested(loaded, "BUG-12")
    loaded("tests", "feedback", "BUG-12", "TC-1", "TC-301", "--irrelevant", "TC-101")
    first = exported(loaded, "first")
    with (tmp_path / "first" / "tests.csv").open(newline="") as file:
        assert list(csv.DictReader(file))[-1]["steps"] == "'" + steps
    loaded("tests", "export", "first", status=2)

    loaded("tests", "import", "first", "--catalog", "copy", "--model", "none")
    assert exported(loaded, "second", "--catalog", "copy") == first
    assert "Nothing is new" in loaded("tests", "import", "first").stderr


def test_removals_and_their_undo(loaded):
    before = exported(loaded, "before")
    said = loaded("tests", "remove", "test", "TC-302").stderr
    assert counts(loaded) == [12, 23, 9, 0]
    assert "TC-302" not in suggested(loaded, "BUG-2", "--top", 0)
    loaded("tests", "undo", said.split("tests undo ")[1].split("`")[0])
    assert exported(loaded, "after") == before
    loaded("tests", "remove", "catalog", "default")
    assert "no catalog" in loaded("tests", "suggest", "BUG-2", status=2).stderr


def test_undo_spares_a_bug_that_an_import_has_filled_in_and_guesses_nothing(loaded):
    words = ["--text", "Upload hangs", "TC-302", "--key", "BUG-13"]
    event = loaded("tests", "feedback", *words).stdout.strip()
    loaded("tests", "add", "bug", "BUG-13", "--description", "The whole story")
    assert event in loaded("tests", "undo", status=2).stderr
    loaded("tests", "undo", event)
    assert counts(loaded) == [13, 24, 12, 0]


def test_feedback_goes_with_its_bug_and_holds_back_the_undo_of_its_test(loaded):
    change = loaded("tests", "add", "test", "TC-1", "--summary", "Pay").stderr.split()[-4][:-1]
    event = loaded("tests", "feedback", "BUG-11", "--irrelevant", "TC-1", "TC-101").stdout.strip()
    assert loaded.rows("tests", "list", "feedback")[0]["irrelevant"] == "TC-1 TC-101"
    assert event in loaded("tests", "undo", change, status=2).stderr
    loaded("tests", "remove", "bug", "BUG-11")
    assert counts(loaded) == [11, 25, 12, 0]


def test_a_mentions_link_is_never_doubled_and_stays_removed(loaded, tmp_path):
    (tmp_path / "links.csv").write_text("bug,test,timestamp\nBUG-7,TC-306,2024-05-01\n")
    loaded("tests", "import", "links.csv")
    assert counts(loaded)[2] == 12
    loaded("tests", "remove", "link", "BUG-7", "TC-306")
    loaded("tests", "add", "bug", "BUG-7", "--team", "Other")
    assert counts(loaded)[2] == 11


def test_a_stored_bug_without_links_is_checked_for_duplicates(loaded):
    for key in ("BUG-22", "BUG-23"):
        loaded("tests", "add", "bug", key, "--summary", "Blank screen")
    assert "BUG-22 may be a duplicate of BUG-23" in loaded("tests", "suggest", "BUG-22").stderr


def test_a_test_tools_export_with_a_row_for_each_step(faultgrid, tmp_path):
    (tmp_path / "cases.csv").write_text(
        "ID,Issue Type,Title,Action,Expected Result\nT-1,Test,'-v' works,Run,Log\n,,,Quit,Ends\n"
        "B-1,Bug,No log,,\n"
    )
    faultgrid("tests", "import", "cases.csv", "--model", "none")
    assert counts(faultgrid) == [1, 1, 0, 0]
    assert b"""T-1,,,'-v' works,"Run\nLog\nQuit\nEnds",""" in exported(faultgrid, "out")["tests"]


@pytest.mark.parametrize(
    ("name", "row", "message"),
    [
        ("links", "BUG-1,TC-999,2024-01-01", "links.csv:13: there is no test 'TC-999'"),
        ("links", "BUG-1,TC-101,soon", "links.csv:13: 'soon' in column 'timestamp' cannot be read"),
        (
            "links",
            "BUG-1,TC-101,01/02/2024",
            "links.csv:13: '01/02/2024' in column 'timestamp' may",
        ),
        ("bugs", "bug-3,,,Again,,", "bugs.csv:14: the key 'bug-3' is repeated from"),
        ("bugs", "BUG-13,,,, ,", "bugs.csv:14: the bug 'BUG-13' has no text"),
        ("tests", 'TC-1,,,"Open', "tests.csv:50: the row's quotes do not pair up"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(faultgrid, tmp_path, name, row, message):
    folder = shutil.copytree(EXAMPLE, tmp_path / "bad")
    with (folder / f"{name}.csv").open("a") as file:
        file.write(row + "\n")
    assert message in faultgrid("tests", "import", "bad", "--model", "none", status=2).stderr
    assert faultgrid.json("tests", "list") == []


def test_a_stack_trace_does_not_hide_the_separator(faultgrid, tmp_path):
    trace = "".join(f"\n\tat a.B.c{n}(B.java);\tx|y" for n in range(50))
    (tmp_path / "Export.csv").write_text(
        f'Open bugs\n\nIssue key,Description\nB-1,"Crash{trace}"\n'
    )
    faultgrid("tests", "import", "Export.csv", "--model", "none")
    assert counts(faultgrid) == [1, 0, 0, 0]


def test_suggestions_work_during_an_import_and_an_interrupt_takes_it_back(faultgrid):
    faultgrid.serve("--threads", 0)
    importing = faultgrid.start("tests", "import", EXAMPLE, "--model", "none")
    wait_for(lambda: faultgrid.json("tests", "list"))
    assert suggested(faultgrid, "BUG-12")[0] == "TC-302"
    importing.send_signal(signal.SIGINT)
    assert "as it was" in finish(importing, 130).stderr
    assert faultgrid.json("tests", "list") == []


@pytest.mark.parametrize(
    ("name", "protocols"),
    [
        ("firefox", "forward,thesis,no-train"),
        # Under a sanitizer it would take minutes.
        pytest.param("spring", "forward", marks=pytest.mark.unsanitized),
    ],
)
def test_the_study_reproduces_the_published_baselines(faultgrid, name, protocols):
    if not os.environ.get("FAULTGRID_DATA"):
        pytest.skip("FAULTGRID_DATA is not set, so the real links are not at hand")
    data = Path(os.environ["FAULTGRID_DATA"]).resolve() / "tests"
    rows = faultgrid.json(
        "study", "tests", data / name, "--protocols", protocols, "--model", "none"
    )
    ours = {(row["protocol"], row["method"], row["measure"]): row["value"] for row in rows}
    with (data / "baselines.tsv").open() as file:
        published = [row for row in csv.DictReader(file, delimiter="\t") if row["set"] == name]
    for row in published:
        if row["method"] != "ideal" and row["protocol"] in protocols.split(","):
            protocol = row["protocol"] + (":text" if row["fields"] == "text" else "")
            for measure in list(row)[4:]:
                expected = pytest.approx(float(row[measure]), abs=6e-5)
                assert ours[protocol, row["method"], measure] == expected
    assert ours["forward", "auto", "recall@10"] > ours["forward", "fusion", "recall@10"]
    if name == "spring":
        assert ours["forward", "auto", "recall@10"] > 0.68
        assert ours["forward", "auto", "cold_recall@10"] > 0.62
