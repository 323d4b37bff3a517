"""`faultgrid grid`: its scores, its output, and its answers to awkward and bad tables."""

import csv
import json
import math
import random

import pytest
from harness import cap_memory, finish, make_rows, tsv_rows, write_csv

LEARNERS = ["nb", "rf", "c45", "knn", "svm", "mlp", "ab", "xgb"]
QUICK = ["--learners", "nb,c45"]


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def scores(rows):
    return [(row["learner"], row["auc"], row["balance"]) for row in rows]


def test_a_folder_gives_a_row_for_each_table_and_learner(faultgrid, tmp_path):
    for seed in (1, 2):
        write_csv(tmp_path / "tables" / f"t{seed}.csv", make_rows(seed=seed))
    rows = faultgrid.rows("grid", "tables")
    assert list(rows[0])[:5] == ["table", "learner", "auc", "balance", "cpu_seconds"]
    assert [(r["table"], r["learner"]) for r in rows] == [
        (table, learner) for table in ("t1", "t2") for learner in LEARNERS
    ]


def test_exported_risks_reproduce_the_scores(faultgrid, tmp_path):
    table = make_rows()
    table += table[:20]
    table[3] = {**table[3], "bugs": ""}
    write_csv(tmp_path / "t.csv", table)
    cells = faultgrid.rows("grid", "t.csv", *QUICK, "--repeats", 2, "--export", "out")

    risks = read_csv(tmp_path / "out" / "risks" / "t.csv")
    repeats = read_csv(tmp_path / "out" / "scores.csv")
    assert [repeat["seed"] for repeat in repeats] == ["1", "2", "1", "2"]
    for repeat in repeats:
        lines = [line for line in risks if line["repeat"] == repeat["repeat"]]
        by_class = ([], [])
        for line in lines:
            assert int(line["defective"]) == table[int(line["row"]) - 1]["bugs"]
            by_class[int(line["defective"])].append(float(line[repeat["learner"]]))
        clean, defective = by_class
        pairs = [(d > c) + (d == c) / 2 for d in defective for c in clean]
        recall, alarms = (sum(r > 0.5 for r in one) / len(one) for one in (defective, clean))
        assert float(repeat["auc"]) == pytest.approx(sum(pairs) / len(pairs))
        assert float(repeat["balance"]) == pytest.approx(
            1 - math.hypot(alarms, 1 - recall) / 2**0.5
        )

        fold = {int(line["row"]): line["fold"] for line in lines}
        assert all(fold[row] == fold[row + 60] for row in range(5, 21))

    assert float(cells[0]["auc"]) == pytest.approx(sum(float(r["auc"]) for r in repeats[:2]) / 2)


def test_the_meta_base_is_the_same_in_every_format(faultgrid, tmp_path):
    write_csv(tmp_path / "t.csv", make_rows())
    arff = faultgrid("grid", "t.csv", *QUICK, "--format", "arff", "--export", "out").stdout
    (row,) = read_csv(tmp_path / "out" / "metabase.csv")
    (table,) = json.loads((tmp_path / "out" / "metabase.json").read_text())["tables"]

    assert len(table["meta_features"]) == 22
    assert table["meta_features"] == {name: float(row[name]) for name in table["meta_features"]}
    for cell in table["scores"]:
        for column in ("auc", "balance", "auc_rank", "balance_rank"):
            assert float(row[f"{column}_{cell['learner']}"]) == cell[column]
    assert arff == (tmp_path / "out" / "metabase.arff").read_text()
    assert arff.split()[-1].split(",")[2:] == list(row.values())[2:]


def test_dealt_folds_deal_the_defective_rows_first(faultgrid, tmp_path):
    write_csv(tmp_path / "t.csv", [{"x": i * i % 7, "bugs": int(i in (2, 5))} for i in range(7)])
    faultgrid("grid", "t.csv", "--learners", "nb", "--folds", "dealt:3", "--export", "out")
    assert "".join(line["fold"] for line in read_csv(tmp_path / "out/risks/t.csv")) == "3112321"


def test_the_summary_says_which_differences_are_real(faultgrid):
    result = faultgrid("demo", "--save", "examples")
    assert "synthetic" in result.stderr
    assert "Friedman test" in result.stdout
    auc = faultgrid.json("grid", "examples")["comparisons"][0]
    rank = {one["learner"]: one["mean_rank"] for one in auc["standings"]}
    limit = auc["friedman"]["critical_difference"]
    assert auc["standings"][0]["beats"]
    for one in auc["standings"]:
        assert one["beats"] == [other for other in rank if rank[other] - one["mean_rank"] > limit]


def test_awkward_columns_give_finite_results(faultgrid, tmp_path):
    rows = [{**r, "unknown": "?", "constant": 3, "loc_again": r["loc"]} for r in make_rows(30)]
    rows += [{**row, "bugs": 1 - row["bugs"]} for row in rows[:10]]
    (table,) = faultgrid.json("grid", write_csv(tmp_path / "t.csv", rows))["tables"]
    values = [cell[measure] for cell in table["scores"] for measure in ("auc", "balance")]
    values += table["meta_features"].values()
    assert len(values) == 16 + 22
    assert all(math.isfinite(value) for value in values)


def test_with_one_defective_row_each_undefined_measure_says_why(faultgrid, tmp_path):
    rows = [{**row, "bugs": int(i == 4)} for i, row in enumerate(make_rows(20))]
    result = faultgrid("grid", write_csv(tmp_path / "t.csv", rows), "--format", "json")
    (table,) = json.loads(result.stdout)["tables"]
    assert len(table["scores"]) == 8
    assert "sd_ratio" in table["meta_feature_notes"]
    assert all(note in result.stderr for note in table["meta_feature_notes"].values())


def test_a_copy_of_the_label_and_numeric_ids_are_left_out(faultgrid, tmp_path):
    rows = make_rows()
    padded = [
        {"id": 100 + i, "version": 1.5, **row, "fix_count": row["bugs"] * (1 + i % 3)}
        for i, row in enumerate(rows)
    ]
    plain = faultgrid.rows("grid", write_csv(tmp_path / "plain.csv", rows), *QUICK)
    result = faultgrid("grid", write_csv(tmp_path / "t.csv", padded), *QUICK, "--format", "tsv")
    assert scores(tsv_rows(result.stdout)) == scores(plain)
    assert all(f"'{name}'" in result.stderr for name in ("id", "version", "fix_count"))


@pytest.mark.parametrize("values", [(0, 3), ("false", "true"), ("N", "Y"), ("clean", "buggy")])
def test_the_label_is_found_wherever_and_however_it_is_written(faultgrid, tmp_path, values):
    rows = make_rows()
    moved = [{"Defective": values[row["bugs"]], **row} for row in rows]
    for row in moved:
        del row["bugs"]
    plain = faultgrid.rows("grid", write_csv(tmp_path / "plain.csv", rows), *QUICK)
    result = faultgrid("grid", write_csv(tmp_path / "t.csv", moved), *QUICK, "--format", "tsv")
    assert scores(tsv_rows(result.stdout)) == scores(plain)
    assert "The label is 'Defective'" in result.stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "t.csv:1: "),
        ("loc,churn,bugs\n1,2,0\n3,1\n5,6,1\n", "t.csv:3: "),
        ("loc,churn,bugs\n1,2,0\n3,1,0\n", "defective"),
        ("a,b,c\n1,2,7\n3,1,9\n5,5,8\n", "--label"),
    ],
)
def test_a_bad_table_is_refused_with_its_place_and_a_remedy(faultgrid, tmp_path, text, expected):
    (tmp_path / "t.csv").write_text(text)
    result = faultgrid("grid", "t.csv", status=2)
    assert result.stdout == ""
    assert "t.csv:" in result.stderr and expected in result.stderr and "; " in result.stderr


@pytest.mark.parametrize(
    ("option", "value", "remedy"),
    [
        ("--learners", "forest", "choose from nb, rf, c45"),
        ("--learners", "rf:tree=5", "it has trees"),
        ("--learners", "rf:trees=0", "as in rf:trees=100"),
        ("--folds", "1", "from 2 to 100"),
        ("--repeats", "-1", "from 1 to 1000"),
        ("--format", "xml", "table|csv|tsv|json"),
    ],
)
def test_a_bad_option_is_refused_with_a_remedy(faultgrid, tmp_path, option, value, remedy):
    table = write_csv(tmp_path / "t.csv", make_rows())
    assert remedy in faultgrid("grid", table, f"{option}={value}", status=2).stderr


def test_one_bad_table_does_not_lose_the_others(faultgrid, tmp_path):
    write_csv(tmp_path / "tables" / "good.csv", make_rows())
    (tmp_path / "tables" / "ragged.csv").write_text("loc,bugs\n1,0\n2\n3,1\n")
    result = faultgrid("grid", "tables", *QUICK, "--format", "tsv", status=2)
    assert [row["table"] for row in tsv_rows(result.stdout)] == ["good", "good"]
    assert "ragged.csv:3: " in result.stderr
    assert "ragged.csv:3: " in faultgrid("jobs", "results", 1, status=2).stderr


@pytest.mark.parametrize("count", [20_000, 200_000])
@pytest.mark.unsanitized
def test_large_tables_are_described_under_a_memory_cap(faultgrid, tmp_path, count):
    draw = random.Random(count)
    rows = [
        {"loc": r["loc"], **{f"m{j}": draw.randrange(r["churn"] * 9) for j in range(9)}}
        | {"bugs": r["bugs"]}
        for r in make_rows(count)
    ]
    process = faultgrid.start(
        *("grid", write_csv(tmp_path / "t.csv", rows), "--learners", "nb", "--format", "json"),
        preexec_fn=cap_memory,
    )
    (table,) = json.loads(finish(process).stdout)["tables"]
    assert table["meta_features"]["rows"] == count
    assert ("sample" in table["meta_feature_notes"].get("n1", "")) == (count > 50_000)


def test_real_tables_score_as_they_do_in_weka(faultgrid, defects):
    # WEKA 3.8 at its defaults on the same folds.
    weka = {
        "nb": (0.7284, 0.5194),
        "c45": (0.586, 0.3358),
        "knn": (0.6216, 0.4352),
        "svm": (0.4989, 0.2929),
        "ab": (0.702, 0.2929),
    }
    rows = faultgrid.rows(
        "grid", defects / "CM1.arff", "--learners", ",".join(weka), "--folds", "dealt"
    )
    for row in rows:
        ours = (float(row["auc"]), float(row["balance"]))
        assert ours == pytest.approx(weka[row["learner"]], abs=0.01), row["learner"]
