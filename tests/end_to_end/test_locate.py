"""`locate` and `study locate` on recorded runs."""

import csv
import json
import os
import random
from pathlib import Path

import pytest
from harness import tsv_rows

JAVA = Path(__file__).parents[1] / "samples" / "java"


def write_run(folder, rows, locations=None):
    """A row is a digit for each location, then + or -, then any symptom."""
    folder.mkdir(parents=True, exist_ok=True)
    width = len(rows[0].replace("-", "+").split("+")[0])
    locations = locations or [f"a.c#f:{line}" for line in range(1, width + 1)]
    tests = [
        f"t{number},{'PASS' if row[width] == '+' else 'FAIL'},1,{row[width + 1 :]}"
        for number, row in enumerate(rows)
    ]
    (folder / "spectra.csv").write_text("\n".join(["name", *locations]))
    (folder / "matrix.txt").write_text("\n".join(" ".join(row[: width + 1]) for row in rows))
    (folder / "tests.csv").write_text("\n".join(["name,outcome,runtime,stacktrace", *tests]))
    return folder


def test_ochiai_gives_gzoltars_own_scores(faultgrid):
    rows = faultgrid.rows("locate", JAVA / "gzoltar", "--method", "ochiai")
    assert list(rows[0])[:4] == ["rank", "location", "score", "fault"]
    with (JAVA / "gzoltar" / "ochiai.ranking.csv").open() as file:
        theirs = {name: float(score) for name, score in list(csv.reader(file, delimiter=";"))[1:]}
    assert {row["location"]: float(row["score"]) for row in rows} == pytest.approx(theirs)


def test_classes_map_to_source_lines_in_every_format(faultgrid):
    arguments = ["locate", JAVA / "gzoltar", "--source", JAVA]
    path = "src/main/java/shop/Basket.java"
    text = faultgrid(*arguments).stdout
    assert "3 of 6 tests fail. They point to 2 faults." in text
    assert f"{path}:17  return cents / 10;" in text
    assert "| return cents / items; |" in faultgrid(*arguments, "--format", "markdown").stdout
    log = json.loads(faultgrid(*arguments, "--format", "sarif", "--top", 2).stdout)
    places = [result["locations"][0]["physicalLocation"] for result in log["runs"][0]["results"]]
    found = {(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places}
    assert found == {(path, 17), (path, 25)}
    assert faultgrid("jobs", "results", 1, cwd=JAVA).stdout.count("return cents / 10;") == 2


def test_a_folder_of_jacoco_reports(faultgrid):
    answer = faultgrid.json("locate", JAVA / "jacoco")
    assert (answer["passed"], answer["failed"]) == (3, 3)
    assert answer["faults"][0]["ranking"][0]["location"] == "shop/Basket.java:17"
    assert sorted(answer["faults"][0]["failures"]) == [
        "shop.BasketTest.totalOfMany",
        "shop.BasketTest.totalOfTen",
    ]


def test_triggers_name_the_faults(faultgrid, tmp_path):
    write_run(tmp_path / "run", ["1100-x", "1010-x", "1001+"])
    triggers = tmp_path / "triggers.csv"
    triggers.write_text("Test;Fault\nt0;first\nt1;second\n")
    answer = faultgrid.json("locate", "run", "--method", "pnn-rbf", "--triggers", triggers)
    found = [(f["fault"], f["related"], f["ranking"][0]["line"]) for f in answer["faults"]]
    assert found == [("first", ["second"], 2), ("second", ["first"], 3)]
    triggers.write_text("fault,test\nfirst,t0\n")
    assert "no fault for 't1'" in faultgrid("locate", "run", "--triggers", triggers).stderr
    triggers.write_text("fault,test\nfirst,t2\n")
    assert "triggers.csv:2" in faultgrid("locate", "run", "--triggers", triggers, status=2).stderr


def test_a_failure_without_coverage_is_unexplained(faultgrid, tmp_path):
    answer = faultgrid.json("locate", write_run(tmp_path / "run", ["110-", "000-", "101+"]))
    assert answer["unexplained"] == ["t1"]
    assert [fault["failures"] for fault in answer["faults"]] == [["t0"]]


def test_a_common_set_up_failure_is_named_and_can_be_left_out(faultgrid, tmp_path):
    write_run(tmp_path / "run", ["100-OSError: no database"] * 4 + ["011-wrong", "010+"])
    assert "4 of 6 tests fail with one message" in faultgrid("locate", "run").stderr
    answer = faultgrid.json("locate", "run", "--ignore-failures", "no database")
    assert (answer["failed"], answer["ranking"][0]["line"]) == (1, 3)


def test_equal_coverage_is_one_tie(faultgrid, tmp_path):
    write_run(tmp_path / "run", ["1" * 12 + "-", "1" * 12 + "+"])
    assert {(row["rank"], row["tied"]) for row in faultgrid.rows("locate", "run")} == {("1", "12")}
    result = faultgrid("locate", "run")
    assert "12 lines are tied" in result.stdout
    assert "All tests run the same code" in result.stderr


def test_no_test_fails_or_none_passes(faultgrid, tmp_path):
    green = write_run(tmp_path / "green", ["10+", "11+"])
    assert "No test fails" in faultgrid("locate", green).stdout
    assert faultgrid.rows("locate", green) == []
    result = faultgrid("locate", write_run(tmp_path / "red", ["110-", "011-"]), "--format", "tsv")
    assert len(tsv_rows(result.stdout)) == 3
    assert "No test passes" in result.stderr


def test_test_code_and_excluded_files_are_left_out(faultgrid, tmp_path):
    locations = ["src/a.c:1", "tests/a.c:1", "src/a_test.c:1", "src/vendor/b.c:1"]
    write_run(tmp_path / "run", ["1111-", "1000+"], locations)

    def files(*options):
        return {
            row["location"] for row in faultgrid.rows("locate", "run", "--by", "file", *options)
        }

    assert files() == {"src/a.c", "src/vendor/b.c"}
    assert files("--exclude", "vendor", "--include-tests") == {
        "src/a.c",
        "tests/a.c",
        "src/a_test.c",
    }


def test_only_the_outer_class_of_a_java_test_is_test_code(faultgrid, tmp_path):
    run = write_run(tmp_path / "run", ["11-"], ["shop$Basket#f():1", "shop$ShopTest#a():1"])
    (run / "tests.csv").write_text("shop.ShopTest$Basket#a,FAIL,1,")
    assert [row["file"] for row in faultgrid.rows("locate", run)] == ["shop/Basket.java"]


def write_benchmark(folder, seed):
    """Three programs, in which a test fails if it runs a faulty line."""
    draw = random.Random(seed)
    for program in "abc":
        faults = draw.sample(range(20), 2)
        runs = ["".join(draw.choices("01", [4, 1], k=20)) for _ in range(40)]
        rows = [run + ("-" if any(run[i] == "1" for i in faults) else "+") for run in runs]
        case = write_run(folder / program / "case", rows)
        places = [f"f{i},a.c#f:{i + 1}" for i in faults]
        tests = [f"f{i},t{n}" for i in faults for n, run in enumerate(runs) if run[i] == "1"]
        (case / "faults.csv").write_text("\n".join(["fault,location", *places]))
        (case / "triggers.csv").write_text("\n".join(["fault,test", *tests]))
    return folder


def figures(rows):
    return {(r["set"], r["protocol"], r["method"], r["measure"]): float(r["value"]) for r in rows}


def test_a_study_compares_all_methods_with_and_without_triggers(faultgrid, tmp_path):
    found = figures(faultgrid.rows("study", "locate", write_benchmark(tmp_path / "cases", 1)))
    assert found["faults-2", "without-triggers", "barinel", "wasted_last"] == 0
    assert found["c-multi", "without-triggers", "auto", "top10"] == 1
    assert found["c-multi", "without-triggers", "flitsr-multi", "cases"] == 3
    for method in ("pnn-rbf", "rbf", "parallel"):
        assert found["a-multi", "with-triggers", method, "grouping"] == 1
    assert found["multi", "with-triggers", "pnn-rbf", "like_pnn-rbf"] == 1


@pytest.fixture
def spectra():
    if not os.environ.get("FAULTGRID_DATA"):
        pytest.skip("FAULTGRID_DATA is not set, so the real test runs are not at hand")
    return Path(os.environ["FAULTGRID_DATA"]).resolve() / "spectra"


def test_the_baselines_give_the_recorded_figures(faultgrid, spectra):
    programs = ["Chart", "replace", "tcas"]
    names = {"Ochiai": "ochiai", "Tarantula": "tarantula", "DStar2": "dstar", "Op2": "op2"}
    names |= {"Barinel": "barinel", "FLITSR": "flitsr", "FLITSR*": "flitsr-multi"}
    archives = [spectra / f"{program}.tar.xz" for program in programs]
    options = ["--details", "--method", ",".join(names.values())]
    found = figures(faultgrid.rows("study", "locate", *archives, *options))
    rows = tsv_rows((spectra / "baselines.tsv").read_text())
    rows = [row for row in rows if row["program"] in programs and row["method"] in names]
    assert len(rows) == 51 * 7
    for row in rows:
        key = f"{row['program']}/{row['case']}", "without-triggers", names[row["method"]]
        for measure in ("xi", "wasted_first", "wasted_last", "top5", "top10"):
            # The file counts the faults at the top, where a study gives their share.
            scale = int(row["faults"]) if measure.startswith("top") else 1
            assert found[*key, measure] * scale == pytest.approx(float(row[measure]), abs=1e-4), key


def test_a_sets_xi_counts_each_fault_once(faultgrid, spectra):
    found = figures(
        faultgrid.rows("study", "locate", spectra / "tcas.tar.xz", "--method", "ochiai")
    )
    rows = tsv_rows((spectra / "baselines.tsv").read_text())
    rows = [row for row in rows if (row["program"], row["method"]) == ("tcas", "Ochiai")]
    xis = [float(r["xi"]) for r in rows if r["faults"] != "1" for _ in range(int(r["faults"]))]
    mean = found["c-multi", "without-triggers", "ochiai", "xi"]
    assert mean == pytest.approx(sum(xis) / len(xis), abs=1e-5)


def test_the_older_gzoltar_layout_and_tcm_from_other_tools(faultgrid, spectra):
    samples = spectra / "format-samples"
    rows = faultgrid.rows("locate", samples / "gzoltar-1.6-Lang-22")
    assert len(rows) == len((samples / "gzoltar-1.6-Lang-22" / "spectra").read_text().split())
    assert rows[0]["file"] == "org/apache/commons/lang3/math/Fraction.java"
    answer = faultgrid.json("locate", samples / "tcm" / "motiv.tcm")
    assert answer["failed"] == (samples / "tcm" / "motiv.tcm").read_text().count("FAILED")
