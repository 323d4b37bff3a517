"""`faultgrid predict` and `study predict`."""

import json
import math
import random
import re
import shutil
from pathlib import Path

import pytest
from harness import cap_memory, make_rows, write_csv


@pytest.fixture
def old(tmp_path):
    rows = make_rows(150)
    write_csv(tmp_path / "old.csv", rows)
    return rows


@pytest.fixture
def new(tmp_path, old):
    """The next release: a third of the modules have grown, and ten are new."""
    rows = [{**row, "loc": row["loc"] + 9 * (i % 3 == 0)} for i, row in enumerate(old)]
    rows += [{**row, "module": "lib/" + row["module"] + "pp"} for row in make_rows(10, seed=2)]
    write_csv(tmp_path / "new.csv", rows)
    return rows


def without(rows, column):
    return [{name: value for name, value in row.items() if name != column} for row in rows]


def test_every_row_is_ranked_with_its_size_reasons_and_history(faultgrid, old, new):
    ranking = faultgrid.rows("predict", "old.csv", "--on", "new.csv")
    assert list(ranking[0])[:4] == ["rank", "row", "module", "risk"]
    assert sorted(int(line["row"]) for line in ranking) == list(range(1, 161))
    risks = [float(line["risk"]) for line in ranking]
    assert risks == sorted(risks, reverse=True)
    for line in ranking:
        index = int(line["row"]) - 1
        assert (line["module"], int(line["size"])) == (new[index]["module"], new[index]["loc"])
        assert line["is_new"] == str(int(index >= len(old)))
        if index < len(old):
            assert float(line["earlier_defects"]) == old[index]["bugs"]
    first = new[int(ranking[0]["row"]) - 1]
    assert f"loc {first['loc']}" in ranking[0]["reasons"]


def test_the_scores_reached_are_those_of_the_printed_risks(faultgrid, new):
    answer = faultgrid.json("predict", "old.csv", "--on", "new.csv")
    by_class = ([], [])
    for module in answer["modules"]:
        by_class[new[module["row"] - 1]["bugs"]].append(module["risk"])
    pairs = [(d > c) + (d == c) / 2 for d in by_class[1] for c in by_class[0]]
    orders = answer["reached"]["orders"]
    assert orders[0]["auc"]["value"] == pytest.approx(sum(pairs) / len(pairs))
    assert {"ManualDown", "ManualUp", "ONE"} < {order["order"] for order in orders}


def test_the_ranking_ignores_labels_column_order_and_extra_columns(faultgrid, tmp_path, new):
    expected = faultgrid.rows("predict", "old.csv", "--on", "new.csv")
    for rows in (
        without(new, "bugs"),
        [{**row, "bugs": 1 - row["bugs"]} for row in new],
        [{"owner": "core", **dict(reversed(row.items()))} for row in new],
    ):
        write_csv(tmp_path / "other.csv", rows)
        assert faultgrid.rows("predict", "old.csv", "--on", "other.csv") == expected


@pytest.mark.parametrize("spelling", ["./{}", "/ci/job-7/{}", "C:\\work\\{}"])
def test_the_spelling_of_paths_changes_no_risk(faultgrid, tmp_path, old, new, spelling):
    def write(name, rows, form="{}"):
        slash = "\\" if "\\" in form else "/"
        paths = (f"{['calm', 'rough'][i % 2]}/{row['module']}" for i, row in enumerate(rows))
        names = (form.format(path.replace("/", slash)) for path in paths)
        write_csv(tmp_path / name, [r | {"module": n} for r, n in zip(rows, names, strict=True)])

    def risks(table):
        ranking = faultgrid.rows("predict", "a.csv", "--on", table)
        return [(line["row"], line["risk"], line["reasons"]) for line in ranking]

    write("a.csv", old)
    write("b.csv", new)
    write("c.csv", new, spelling)
    assert risks("c.csv") == risks("b.csv")


def test_two_rewritten_files_are_ranked_with_their_history(faultgrid, tmp_path, old):
    old[0]["module"] = "src/main.c"
    write_csv(tmp_path / "old.csv", old)
    changes = {"loc": 9001, "churn": 901, "fan_in": 91}
    write_csv(tmp_path / "changed.csv", [row | changes for row in old[:2]])
    ranking = faultgrid.rows("predict", "old.csv", "--on", "changed.csv")
    assert [(line["is_new"], float(line["changed_share"])) for line in ranking] == [("0", 1)] * 2


def test_categories_are_matched_by_name(faultgrid, tmp_path):
    def write(name, order):
        head = (
            f"@relation r\n@attribute loc numeric\n@attribute api {order}\n@attribute bug {order}"
        )
        lines = [f"{i % 7},{'YN'[i % 2]},{'YN'[i % 2]}" for i in range(36)] + ["1,Y,N", "2,N,Y"] * 4
        (tmp_path / name).write_text("\n".join([head, "@data", *lines]))

    write("a.arff", "{Y,N}")
    write("b.arff", "{N,Y}")
    ranking = faultgrid.rows("predict", "a.arff", "--on", "a.arff")
    assert ranking[0]["reasons"].startswith("api Y")
    assert faultgrid.rows("predict", "a.arff", "--on", "b.arff") == ranking


def test_a_missing_metric_is_named(faultgrid, tmp_path, new):
    write_csv(tmp_path / "less.csv", without(new, "churn"))
    error = faultgrid("predict", "old.csv", "--on", "less.csv", status=2).stderr
    assert "less.csv" in error
    assert "'churn'" in error


def test_without_a_second_table_noise_earns_nothing(faultgrid, tmp_path):
    draw = random.Random(1)
    write_csv(tmp_path / "t.csv", [{**r, "bugs": draw.randrange(2)} for r in make_rows(400)])
    assert faultgrid.json("predict", "t.csv")["model"]["quality"]["orders"][0]["auc"]["value"] < 0.6


def test_scores_on_training_rows_come_with_a_warning(faultgrid, new):
    assert "flatter" in faultgrid("predict", "old.csv", "--on", "old.csv").stdout
    assert "flatter" not in faultgrid("predict", "old.csv", "--on", "new.csv").stdout


@pytest.mark.parametrize("command", ["predict", "recommend"])
@pytest.mark.unsanitized
def test_a_large_table_fits_under_a_memory_cap(faultgrid, tmp_path, command):
    write_csv(tmp_path / "t.csv", make_rows(200_000))
    options = ["--method", "auto:trees=10", "--folds", 2] if command == "predict" else []
    answer = faultgrid(command, "t.csv", *options, preexec_fn=cap_memory).stdout
    assert ("of 200000 modules" if command == "predict" else "a sample of") in answer


@pytest.mark.parametrize("method", ["auto", "xgb"])
def test_a_saved_model_ranks_the_same_in_another_store(faultgrid, new, method):
    options = ["--on", "new.csv", "--method", method]
    expected = faultgrid.rows("predict", "old.csv", *options)
    faultgrid("predict", "old.csv", *options, "--save", "risk.model")
    apply = ["predict", "--model", "risk.model", "--on", "new.csv", "--store", "elsewhere"]
    assert faultgrid.rows(*apply) == expected


def test_a_damaged_or_foreign_model_is_refused_by_name(faultgrid, tmp_path, new):
    faultgrid("predict", "old.csv", "--save", "risk.model")
    good = (tmp_path / "risk.model").read_bytes()
    for content, cause in (
        (good[:-9], "cut short"),
        (good[:-9] + bytes(9 * [0x55]), "damaged"),
        (good.replace(b"model 1 ", b"model 2 ", 1), "version"),
        (b"module,loc\n", "not a"),
    ):
        (tmp_path / "bad.model").write_bytes(content)
        error = faultgrid("predict", "--model", "bad.model", "--on", "new.csv", status=2).stderr
        assert "bad.model" in error
        assert cause in error


def test_sarif_points_at_the_files(faultgrid, new):
    options = ["predict", "old.csv", "--on", "new.csv", "--top", 3]
    sarif = json.loads(faultgrid(*options, "--format", "sarif").stdout)
    assert sarif["version"] == "2.1.0"
    places = [result["locations"][0]["physicalLocation"] for result in sarif["runs"][0]["results"]]
    assert [place["artifactLocation"]["uri"] for place in places] == [
        line["module"] for line in faultgrid.rows(*options)
    ]


def test_awkward_columns_give_finite_risks_and_leaks_are_left_out(faultgrid, tmp_path):
    rows = [
        {"id": i, "bugs": r["bugs"], "gap": "?", "same": 1, "twin": r["loc"], **r}
        | {"defect_num": 3 * r["bugs"]}
        for i, r in enumerate(make_rows())
    ]
    write_csv(tmp_path / "t.csv", rows)
    result = faultgrid("predict", "t.csv", "--format", "json")
    modules = json.loads(result.stdout)["modules"]
    assert all(math.isfinite(module["risk"]) for module in modules)
    assert not any(re.search(r"defect_num|\bid ", module["reasons"]) for module in modules)
    assert "defect_num" in result.stderr


def test_one_defective_row_is_explained_and_none_is_refused(faultgrid, tmp_path):
    rows = [{**row, "bugs": 0} for row in make_rows()]
    write_csv(tmp_path / "none.csv", rows)
    rows[5]["bugs"] = 1
    write_csv(tmp_path / "one.csv", rows)
    assert "none.csv" in faultgrid("predict", "none.csv", status=2).stderr
    answer = faultgrid("predict", "one.csv", "--on", "none.csv").stdout
    assert "Only one row is defective" in answer
    assert "No labelled row is defective" in answer


def test_the_study_agrees_with_the_grid(faultgrid, tmp_path, new):
    (tmp_path / "pairs.csv").write_text("train,score\nold,new\n")
    tables = ["old.csv", "new.csv", "--learners", "rf"]
    rows = faultgrid.rows("study", "predict", *tables, "--pairs", "pairs.csv")
    assert list(rows[0])[:5] == ["set", "protocol", "method", "measure", "value"]
    figures = {tuple(row.values())[:4]: float(row["value"]) for row in rows}
    grid = [float(cell["auc"]) for cell in faultgrid.rows("grid", *tables)]
    assert figures["all", "within-table", "rf", "auc"] == pytest.approx(sum(grid) / 2)
    assert figures["all", "next-release", "auto", "auc"] > 0.7


def test_the_study_learns_a_pairs_weights_from_other_families_alone(faultgrid, tmp_path, new):
    (tmp_path / "pairs.csv").write_text("train,score\nold,new\nolder,third\n")

    def first_pair(third, families):
        write_csv(tmp_path / "third.csv", third)
        write_csv(tmp_path / "older.csv", make_rows(150))
        files = zip(["old", "new", "older", "third"], families, strict=True)
        manifest = "".join(f"{name}.csv\t{family}\n" for name, family in files)
        (tmp_path / "MANIFEST.tsv").write_text("file\tfamily\n" + manifest)
        tables = ["old.csv", "new.csv", "older.csv", "third.csv", "--learners", "nb"]
        rows = faultgrid.rows("study", "predict", *tables, "--pairs", "pairs.csv", "--details")
        return [row for row in rows if row["set"] == "old>new"]

    flipped = [{**row, "bugs": 1 - row["bugs"]} for row in new]
    assert first_pair(new, "aaaa") == first_pair(flipped, "aaaa")
    assert first_pair(new, "aabb") != first_pair(flipped, "aabb")


def test_fetching_adds_the_pairs_of_releases(faultgrid, tmp_path, defects):
    def pairs(folder):
        lines = (folder / "next-release.tsv").read_text().splitlines()
        return [line.split("\t")[:2] for line in lines]

    # Every table is there already, so the mirror is never asked.
    shutil.copytree(defects, tmp_path / "defects", ignore=shutil.ignore_patterns("*.tsv"))
    (tmp_path / "defects").chmod(0o700)
    faultgrid("data", "fetch", "--mirror", "http://127.0.0.1:1")
    assert pairs(tmp_path / "defects") == pairs(defects)


@pytest.mark.unsanitized
def test_real_releases_give_the_built_in_weights_and_the_published_baseline(faultgrid, defects):
    pairs = [line.split("\t") for line in (defects / "next-release.tsv").read_text().splitlines()]
    tables = sorted({defects / f"{name}.csv" for pair in pairs[1:] for name in pair[:2]})
    options = ["--pairs", defects / "next-release.tsv", "--learners", "nb", "--details"]
    rows = faultgrid.rows("study", "predict", *tables, *options)

    header = (Path(__file__).parents[2] / "engine/prediction/next_release.h").read_text()
    built_in = re.search(r"kBuiltInWeights = \{(.*?)\}", header, re.DOTALL).group(1).split(",")
    weights = [float(row["value"]) for row in rows if row["protocol"] == "weights"]
    assert weights == pytest.approx([float(weight) for weight in built_in], abs=0.01)

    figures = {(row["set"], row["method"], row["measure"]): float(row["value"]) for row in rows}
    for earlier, later, by_size, *_ in pairs[1:]:
        ours = figures[f"{earlier}>{later}", "ManualDown", "auc"]
        assert ours == pytest.approx(float(by_size), abs=0.003)
