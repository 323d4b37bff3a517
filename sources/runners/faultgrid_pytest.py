"""The pytest plugin behind `faultgrid locate -- pytest`. It runs in the user's Python, from 3.9.

Each process writes coverage.py's database, with a context for each test, and a file of events in
JSON lines: `start` and `end` of a test, `problem`, and `finished`. If a test takes the process
down, faultgrid starts it again, and the tests that have started before are left out.
"""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import sys
import traceback
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

Wrapper = Generator[None, Any, None]

# A test that does not heed the alarm, as in a loop of native code, gets so much longer.
GRACE_SECONDS = 3
# Set while a test runs, so that any pytest which the test starts records nothing.
IN_TEST = "FAULTGRID_IN_TEST"


class Recorder:
    def __init__(self) -> None:
        self.folder = Path(os.environ["FAULTGRID_FOLDER"])
        self.seconds = int(os.environ["FAULTGRID_TEST_MILLISECONDS"]) / 1000
        self.events = (self.folder / f"events.{os.getpid()}").open("ab", buffering=0)
        (self.folder / "loaded").touch()
        self.errors = os.dup(2)
        self.verdict, self.symptom = "passed", ""
        self.coverage = self.start_coverage()

    def tell(self, event: str, **fields: object) -> None:
        text = json.dumps({"event": event, **fields}, ensure_ascii=False)
        self.events.write(text.encode(errors="replace") + b"\n")

    def start_coverage(self) -> Any:
        try:
            import coverage
        except ImportError:
            remedy = f"{sys.executable} -m pip install coverage"
            self.tell("problem", text=f"the package coverage is missing; run `{remedy}`")
            raise pytest.UsageError("the package coverage is missing") from None
        recorder = coverage.Coverage(
            data_file=str(self.folder / "coverage"),
            data_suffix=True,
            config_file=False,
            include=[os.environ["FAULTGRID_ROOT"].rstrip("/") + "/*"],
            omit=["*/site-packages/*", "*/dist-packages/*", __file__],
        )
        recorder.set_option("run:disable_warnings", ["no-data-collected", "no-ctracer"])
        recorder.start()
        return recorder

    def exit_after(self, seconds: float) -> None:
        faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True, file=self.errors)

    def on_alarm(self, *_: object) -> None:
        pytest.fail("The test ran past its time limit.")

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        # -x would hide the other failures, and the passes.
        config.option.maxfail = 0

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Wrapper:
        self.exit_after(max(self.seconds, 60))
        yield
        faulthandler.cancel_dump_traceback_later()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        started = set(json.loads((self.folder / "started.json").read_bytes()))
        items[:] = [item for item in items if item.nodeid not in started]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        # Switching also saves the test before, in case this one crashes.
        self.coverage.switch_context(item.nodeid)
        self.tell("start", test=item.nodeid)
        os.environ[IN_TEST] = "1"
        signal.signal(signal.SIGALRM, self.on_alarm)
        # The alarm repeats, for a teardown that hangs as well.
        signal.setitimer(signal.ITIMER_REAL, self.seconds, self.seconds)
        self.exit_after(2 * self.seconds)
        yield
        faulthandler.cancel_dump_traceback_later()
        signal.setitimer(signal.ITIMER_REAL, 0)
        os.environ.pop(IN_TEST, None)
        self.tell("end", test=item.nodeid, verdict=self.verdict, symptom=self.symptom)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Wrapper:
        report = (yield).get_result()
        # Only a test's last try counts.
        if report.when == "setup":
            self.verdict, self.symptom = "passed", ""
        if report.passed or self.verdict == "failed":
            return
        self.verdict = report.outcome
        if report.failed:
            self.symptom = describe(call.excinfo.value) if call.excinfo else str(report.longrepr)

    @pytest.hookimpl(trylast=True)
    def pytest_exception_interact(self) -> None:
        # pytest has just cancelled the watchdog.
        if IN_TEST in os.environ:
            self.exit_after(self.seconds)

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        # Python would wait for any thread that a failed test has left.
        self.exit_after(0)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, exitstatus: int) -> None:
        self.coverage.stop()
        self.coverage.save()
        self.tell("finished", status=int(exitstatus))


def describe(error: BaseException) -> str:
    """A line with the message, then the frames as Python prints them."""
    # A SyntaxError starts with its place, indented.
    lines = "".join(traceback.format_exception_only(type(error), error)).splitlines()
    message = next(line for line in lines if not line.startswith(" "))
    frames = traceback.walk_tb(error.__traceback__)
    return "\n".join([message, *(f'File "{f.f_code.co_filename}", line {n}' for f, n in frames)])


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Wrapper:
    if IN_TEST not in os.environ:
        # With --cov among the project's options, pytest-cov would take over the tracing.
        early_config.known_args_namespace.cov_source = []
        early_config.pluginmanager.register(Recorder())
    yield
