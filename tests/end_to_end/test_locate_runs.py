"""`locate -- COMMAND`, and the files that the real coverage tools write."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SHOP = Path(__file__).parents[2] / "examples" / "shop"
SHOP_FAULTS = {"shop.c:19", "shop.c:29", "shop.c:56"}
PYTEST = [sys.executable, "-m", "pytest"]

PROGRAM = """\
def mean(values):
    if not values:
        return 1 / len(values)
    return sum(values) / len(values)


def clamp(value, low, high):
    if value < low:
        return low
    if value > high:
        return low
    return value
"""
TESTS = """\
import pytest
from stats import clamp, mean

@pytest.fixture
def two():
    yield mean([1, 3])
    clamp(0, 1, 2)

@pytest.mark.parametrize("values, expected", [([], 0), ([2], 2), ([1, 2], 1.5)])
def test_mean(values, expected):
    assert mean(values) == expected

@pytest.mark.parametrize("value, expected", [(0, 1), (3, 3), (6, 5), (9.5, 5)])
def test_clamp(value, expected):
    assert clamp(value, 1, 5) == expected

def test_fixture(two):
    assert two == 2

@pytest.mark.skip
def test_skipped():
    pass
"""
GOOGLE_TESTS = """\
#include <gtest/gtest.h>
int Depth(int n);
TEST(Depth, Shallow) { EXPECT_EQ(Depth(1), 1); }
TEST(Depth, Wrong) { EXPECT_EQ(Depth(2), 2); }
TEST(Depth, Overflows) { Depth(3); }
TEST(Depth, Hangs) { Depth(4); }
TEST(Depth, Aborts) { Depth(5); }
TEST(Depth, Skipped) { GTEST_SKIP(); }
TEST(Depth, DISABLED_Never) { FAIL(); }
"""
DEPTH = """\
#include <cstdlib>
#include <unistd.h>
int Depth(int n) {
  if (n == 2)
    return 7;
  if (n == 3)
    return Depth(n) + 1;
  while (n == 4)
    pause();
  if (n == 5)
    abort();
  return n;
}
"""


def run(*words, cwd, check=True, **variables):
    return subprocess.run(
        words, cwd=cwd, env=os.environ | variables, check=check, capture_output=True, text=True
    )


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def located(faultgrid, folder, *arguments):
    return json.loads(faultgrid("locate", "--format", "json", *arguments, cwd=folder).stdout)


def best_lines(answer):
    """For each fault's first line, the number of failures that it explains."""
    firsts = ((fault["ranking"][0], len(fault["failures"])) for fault in answer["faults"])
    return {f"{first['file']}:{first['line']}": count for first, count in firsts}


@pytest.fixture
def python_project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "stats.py").write_text(PROGRAM)
    (folder / "test_stats.py").write_text(TESTS)
    return folder


def build_shop(folder):
    run("cmake", "-S", ".", "-B", "build", cwd=folder)
    run("cmake", "--build", "build", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return build_shop(shutil.copytree(SHOP, tmp_path_factory.mktemp("c") / "a shop"))


def test_pytest_gives_two_faults_and_leaves_the_tree_alone(faultgrid, python_project):
    (python_project / "pytest.ini").write_text("[pytest]\naddopts = -x --cov=stats\n")
    before = snapshot(python_project)
    answer = located(faultgrid, python_project, "--", *PYTEST)
    assert best_lines(answer) == {"stats.py:3": 1, "stats.py:11": 2}
    assert (answer["passed"], answer["failed"]) == (5, 3)
    assert {row["file"] for row in answer["ranking"]} == {"stats.py"}
    assert snapshot(python_project) == before


def test_a_python_test_that_hangs_or_crashes_does_not_end_the_run(faultgrid, python_project):
    with (python_project / "stats.py").open("a") as file:
        file.write("def spin():\n    while True:\n        pass\n")
    (python_project / "test_bad.py").write_text(
        "import os, stats\ndef test_hang(): stats.spin()\ndef test_crash(): os.abort()\n"
    )
    answer = located(faultgrid, python_project, "--timeout", "1s", "--", *PYTEST)
    assert (answer["passed"], answer["failed"]) == (5, 5)
    assert answer["unexplained"] == ["test_bad.py::test_crash"]
    (hang,) = (fault for fault in answer["faults"] if "time limit" in fault["message"])
    assert hang["ranking"][0]["line"] in (14, 15)


def test_a_hanging_teardown_and_a_leftover_thread_do_not_stall_the_run(faultgrid, python_project):
    (python_project / "test_stuck.py").write_text(
        "import pytest, threading\n"
        "@pytest.fixture\n"
        "def thread():\n"
        "    thread = threading.Thread(target=threading.Event().wait)\n"
        "    thread.start()\n"
        "    yield thread\n"
        "    thread.join()\n"
        "def test_stuck(thread): thread.join()\n"
    )
    answer = located(faultgrid, python_project, "--timeout", "500ms", "--", *PYTEST)
    assert (answer["passed"], answer["failed"]) == (5, 4)


def test_what_is_missing_is_named(faultgrid, python_project):
    def error(*command):
        return faultgrid("locate", "--", *command, status=2, cwd=python_project).stderr

    assert "no program 'no-such-runner'" in error("no-such-runner")
    assert "neither ctest nor a GoogleTest program" in error("true")
    assert "--test-dir" in error("ctest")
    assert (
        "SIGKILL" in faultgrid("locate", "--timeout", "200ms", "--", "sleep", 60, status=2).stderr
    )
    assert "GZoltar" in error("mvn", "test")
    (python_project / "test_broken.py").write_text("import no_such_module\n")
    assert "no_such_module" in error(*PYTEST)
    (python_project / "coverage.py").write_text("raise ImportError\n")
    assert "pip install coverage" in error(*PYTEST, "-p", "no:pytest_cov")


@pytest.mark.parametrize("options", [[], ["--cov-branch"]])
def test_coverage_py_database_and_json(faultgrid, python_project, options):
    command = [*PYTEST, "--cov=.", "--cov-context=test", "--junitxml=junit.xml", *options]
    run(*command, cwd=python_project, check=False, COVERAGE_CORE="ctrace")
    run(sys.executable, "-m", "coverage", "json", "--show-contexts", cwd=python_project)
    for data in (".coverage", "coverage.json"):
        answer = located(faultgrid, python_project, data, "junit.xml", "--method", "barinel")
        assert (answer["passed"], answer["failed"]) == (5, 3)
        scores = {row["line"]: row["score"] for row in answer["ranking"]}
        # The fixture's set-up counts in line 2, and its teardown in line 8. Imports do not count.
        assert (scores[2], scores[3], scores[8], scores[11]) == (1 / 4, 1, 2 / 5, 1)
        assert 1 not in scores
    answer = located(faultgrid, python_project, ".coverage", "junit.xml", "--by", "function")
    assert {row["location"].split("#")[1] for row in answer["ranking"]} == {"mean", "clamp"}


def test_coverage_that_credits_a_line_to_one_test_is_refused(faultgrid, python_project):
    command = [*PYTEST, "--cov=stats", "--cov-context=test", "--junitxml=junit.xml"]
    run(*command, cwd=python_project, check=False, COVERAGE_CORE="ctrace")
    run(sys.executable, "-m", "coverage", "json", "--show-contexts", cwd=python_project)
    report = json.loads((python_project / "coverage.json").read_text())
    # As on Python 3.14, where a line with two branches can have a test for each.
    for line, contexts in report["files"]["stats.py"]["contexts"].items():
        del contexts[2 if line == "8" else 1 :]
    (python_project / "coverage.json").write_text(json.dumps(report))
    refused = faultgrid("locate", "coverage.json", "junit.xml", status=2, cwd=python_project)
    assert "COVERAGE_CORE=ctrace" in refused.stderr


def test_ctest_gives_the_shops_three_faults_and_leaves_the_tree_alone(faultgrid, shop):
    before = snapshot(shop)
    answer = located(faultgrid, shop, "--", "ctest", "--test-dir", "build", "-j2")
    assert sorted(len(fault["failures"]) for fault in answer["faults"]) == [3, 4, 4]
    for fault in answer["faults"]:
        assert SHOP_FAULTS & {row["location"] for row in fault["ranking"][:3]}
    assert best_lines(answer)["shop.c:56"] == 3
    assert answer["unexplained"] == []
    assert snapshot(shop) == before


def test_ctest_fails_a_missing_program_and_heeds_its_custom_file(faultgrid, shop, tmp_path):
    (tmp_path / "CTestTestfile.cmake").write_text(
        f'add_test(good "{shop}/build/shop_test" 3 - 20 home 790)\n'
        "add_test(missing ./not-built)\nadd_test(ignored /bin/false)\n"
    )
    (tmp_path / "CTestCustom.cmake").write_text("set(CTEST_CUSTOM_TESTS_IGNORE ignored)\n")
    answer = located(faultgrid, tmp_path, "--source", shop, "--", "ctest")
    assert (answer["passed"], answer["failed"], answer["unexplained"]) == (1, 1, ["missing"])


def test_a_build_without_coverage_names_the_flag(faultgrid, tmp_path):
    (tmp_path / "CTestTestfile.cmake").write_text("add_test(fails /bin/false)\n")
    assert "--coverage" in faultgrid("locate", "--", "ctest", status=2).stderr
    assert "--test-dir" in faultgrid("locate", "--", "make", "test", status=2).stderr


def test_googletest_keeps_the_coverage_of_crashes_and_hangs(faultgrid, tmp_path):
    (tmp_path / "depth.cc").write_text(DEPTH)
    (tmp_path / "depth_test.cc").write_text(GOOGLE_TESTS)
    sources = ["depth.cc", "depth_test.cc"]
    run("g++", "-g", "--coverage", *sources, "-lgtest_main", "-lgtest", "-o", "depth", cwd=tmp_path)
    answer = located(faultgrid, tmp_path, "--timeout", "1s", "--method", "barinel", "--", "./depth")
    assert (answer["passed"], answer["failed"], answer["unexplained"]) == (1, 4, [])
    assert {row["line"] for row in answer["ranking"] if row["score"] == 1} == {5, 7, 9, 11}
    assert not list(tmp_path.glob("*.gcda"))


def test_lcov_and_gcov_files_agree_with_collection(faultgrid, tmp_path):
    shop = build_shop(shutil.copytree(SHOP, tmp_path / "shop"))
    tests = ["book", "pen_abroad", "mug", "dictionary"]
    ctest = ["ctest", "--test-dir", "build", "-R", f"^({'|'.join(tests)})$"]
    run(*ctest, "--output-junit", shop / "junit.xml", cwd=shop, check=False)
    for name in ("gcov", "lcov"):
        (shop / name).mkdir()
    for test in tests:
        for counters in shop.rglob("*.gcda"):
            counters.unlink()
        run("ctest", "--test-dir", "build", "-R", f"^{test}$", cwd=shop, check=False)
        text = run("gcov", "--json-format", "--stdout", *shop.rglob("*.gcda"), cwd=shop).stdout
        (shop / "gcov" / f"{test}.json").write_text(text)
        run("lcov", "-c", "-d", "build", "-t", test, "-o", f"lcov/{test}.info", cwd=shop)
    (shop / "all.info").write_text("".join(path.read_text() for path in shop.glob("lcov/*")))

    def scores(*arguments):
        answer = located(faultgrid, shop, "--method", "ochiai", *arguments)
        return {(row["file"], row["line"]): row["score"] for row in answer["ranking"]}

    collected = scores("--", *ctest)
    assert collected["shop.c", 19] == pytest.approx(0.5**0.5)
    for coverage in ("gcov", "lcov", "all.info"):
        assert scores(coverage, "junit.xml") == collected
