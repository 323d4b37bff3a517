"""`faultgrid recommend`, meta-bases and `study recommend`."""

import math

import pytest
from harness import make_rows, write_csv

QUICK = ["--learners", "nb,c45,knn"]


@pytest.fixture
def table(tmp_path):
    return write_csv(tmp_path / "t.csv", make_rows(80))


@pytest.fixture
def ours(faultgrid, tmp_path):
    """A meta-base of six tables, saved as `ours`; its cells."""
    for seed in range(2, 8):
        write_csv(tmp_path / "known" / f"k{seed}.csv", make_rows(30 * seed, seed))
    return faultgrid.rows("grid", "known", *QUICK, "--save", "ours")


def learners_of(rows, method):
    return {row["learner"] for row in rows if row["method"] == method}


def test_a_new_store_gives_the_verdict_and_the_eight_recommendations(faultgrid, table):
    rows = faultgrid.rows("recommend", table)
    assert list(rows[0])[:4] == ["measure", "method", "rank", "learner"]
    places = {"auto": 8, "knn": 8, "art": 8, "rf": 1, "ens8": 1}
    assert [(row["measure"], row["method"]) for row in rows] == [
        (measure, method)
        for measure in ("auc", "balance")
        for method, count in places.items()
        for _ in range(count)
    ]
    text = faultgrid("recommend", table).stdout
    assert text.startswith(f"Use {rows[0]['learner']} to rank")
    assert "115 known tables" in text


def test_the_race_overrules_the_known_tables(faultgrid, tmp_path):
    # Only a learner that sees both metrics at once can tell a chessboard's colours.
    squares = [(x, y) for x in range(20) for y in range(20)]
    rows = [{"x": x, "y": y, "bugs": (x // 5 + y // 5) % 2} for x, y in squares]
    write_csv(tmp_path / "board.csv", rows)
    result = faultgrid.rows("recommend", "board.csv", "--method", "auto")
    rank = {row["learner"]: int(row["rank"]) for row in result if row["measure"] == "balance"}
    assert rank["knn"] < min(rank["nb"], rank["svm"], rank["ab"])
    assert "unlike all" in faultgrid("recommend", "board.csv").stdout


def test_a_remote_client_gets_the_local_answer(faultgrid, table):
    faultgrid.serve("--store", "served", "--access", "cluster.json")
    for command in ("recommend", "predict"):
        remote = faultgrid.rows(command, table, "--access", "cluster.json")
        assert remote == faultgrid.rows(command, table)


def test_a_meta_base_is_saved_extended_copied_and_deleted(faultgrid, table, ours):
    rows = faultgrid.rows("recommend", table, "--metabase", "ours")
    assert learners_of(rows, "auto") == {"nb", "c45", "knn"}
    faultgrid("metabase", "copy", "ours", "./ours.metabase")
    assert faultgrid.rows("recommend", table, "--metabase", "ours.metabase") == rows

    faultgrid("grid", table, "--extend", "builtin", "--save", "more")
    faultgrid("metabase", "delete", "ours")
    listed = {row["name"]: row["tables"] for row in faultgrid.rows("metabase", "list")}
    assert listed == {"builtin": "115", "more": "116"}
    assert "ours" in faultgrid("recommend", table, "--metabase", "ours", status=2).stderr


def test_extending_refuses_a_second_table_of_one_name_and_other_folds(faultgrid, tmp_path, ours):
    write_csv(tmp_path / "k2.csv", make_rows(seed=9))
    extend = [*QUICK, "--extend", "ours", "--save", "ours"]
    assert "'k2'" in faultgrid("grid", "k2.csv", *extend, status=2).stderr
    assert "--folds" in faultgrid("grid", "known", *extend, "--folds", 2, status=2).stderr


def test_an_outside_learner_that_always_won_is_recommended(faultgrid, tmp_path, table, ours):
    names = sorted({cell["table"] for cell in ours})
    scores = [{"table": name, "learner": "oracle", "auc": 1, "balance": 1} for name in names]
    write_csv(tmp_path / "scores.csv", scores)
    faultgrid("metabase", "add", "ours", "scores.csv")
    rows = faultgrid.rows("recommend", table, "--metabase", "ours")
    assert {row["learner"] for row in rows if row["rank"] == "1"} == {"oracle"}

    write_csv(tmp_path / "scores.csv", [{**scores[0], "table": "unheard"}])
    assert "scores.csv:2" in faultgrid("metabase", "add", "ours", "scores.csv", status=2).stderr


def test_a_damaged_or_foreign_meta_base_is_refused_by_name(faultgrid, tmp_path, table):
    faultgrid("metabase", "copy", "builtin", "good.metabase")
    good = (tmp_path / "good.metabase").read_bytes()
    for content, cause in (
        (good[:-9] + bytes(9 * [0x55]), "damaged"),
        (good.replace(b"meta-base 1 ", b"meta-base 9 ", 1), "version"),
    ):
        (tmp_path / "bad.metabase").write_bytes(content)
        error = faultgrid("recommend", table, "--metabase", "bad.metabase", status=2).stderr
        assert "bad.metabase" in error
        assert cause in error


def test_awkward_tables_get_finite_scores_and_a_word(faultgrid, tmp_path):
    rows = [{**row, "gap": "?", "same": 1, "twin": row["loc"], "bugs": 0} for row in make_rows()]
    write_csv(tmp_path / "none.csv", rows)
    write_csv(tmp_path / "one.csv", [*rows, {**rows[0], "bugs": 1}])
    assert "none.csv" in faultgrid("recommend", "none.csv", status=2).stderr
    assert "only 1 defective row" in faultgrid("recommend", "one.csv").stderr
    scores = faultgrid.rows("recommend", "one.csv", "--method", "auto")
    assert all(math.isfinite(float(row["score"])) for row in scores)


def test_the_study_measures_regret_as_the_grid_shows_it(faultgrid, ours):
    rows = faultgrid.rows("study", "recommend", "known", *QUICK)
    figures = {(r["protocol"], r["method"], r["measure"]): float(r["value"]) for r in rows}
    auc = {}
    for cell in ours:
        auc.setdefault(cell["table"], {})[cell["learner"]] = float(cell["auc"])
    regret = sum(max(scores.values()) - scores["c45"] for scores in auc.values()) / len(auc)
    assert figures["leave-one-table-out", "always-c45", "auc_regret"] == pytest.approx(regret)
    assert figures["leave-one-family-out", "auto", "auc_regret"] < regret


def test_the_study_hides_a_tables_twins_only_if_they_share_its_family(faultgrid, tmp_path):
    manifest = "file\tfamily\n"
    for family in range(4):
        for twin in range(4):
            write_csv(tmp_path / "known" / f"{family}-{twin}.csv", make_rows(40, seed=family))
            manifest += f"{family}-{twin}.csv\t{family}\n"
    (tmp_path / "known" / "MANIFEST.tsv").write_text(manifest)
    faultgrid("grid", "known", "--save", "twins")
    rows = faultgrid.rows("study", "recommend", "--metabase", "twins")
    spearman = {
        row["protocol"]: float(row["value"])
        for row in rows
        if (row["method"], row["measure"]) == ("knn", "auc_spearman")
    }
    assert spearman["leave-one-table-out"] == pytest.approx(1)
    assert spearman["leave-one-family-out"] < 0.95


def test_the_built_in_meta_base_is_what_a_grid_computes(faultgrid, defects):
    def scores(rows):
        return {(r["table"], r["learner"]): float(r["auc"]) for r in rows if r["learner"] != "xgb"}

    built_in = scores(faultgrid.rows("metabase", "show", "builtin"))
    fresh = scores(faultgrid.rows("grid", defects / "ant-1.3.csv", defects / "ar5.arff"))
    assert len(fresh) == 14
    assert fresh == pytest.approx({key: built_in[key] for key in fresh}, abs=0.01)
