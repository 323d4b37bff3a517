"""Gets WEKA with Maven, and compiles the driver beside it."""

import functools
import shutil
import subprocess
import sys
from pathlib import Path

from bench.common.errors import BenchError
from bench.common.paths import CACHE

SOURCES = Path(__file__).parent
HOME = CACHE / "weka"
CLASS_PATH = f"{HOME}:{HOME}/*"


def command(classifier: str) -> list[str]:
    """Cross-validates a classifier on the packed tables that are appended to the command."""
    _install()
    options = ["-XX:+UseSerialGC", f"-DWEKA_HOME={HOME}", "-cp", CLASS_PATH]
    return ["java", *options, "CrossValidate", f"weka.classifiers.{classifier}"]


def version() -> str:
    _install()
    weka = next(HOME.glob("weka-stable-*.jar")).stem.removeprefix("weka-stable-")
    java = subprocess.check_output(["java", "--version"], text=True).split()[1]
    return f"{weka} on Java {java}"


@functools.cache
def _install() -> None:
    if not (shutil.which("mvn") and shutil.which("javac")):
        raise BenchError("WEKA needs Maven and a JDK: install them, or leave it out with --peers")
    pom = HOME / "pom.xml"
    wanted = (SOURCES / "pom.xml").read_text()
    if not pom.exists() or pom.read_text() != wanted:
        print(f"Installing WEKA into {HOME}", file=sys.stderr)
        shutil.rmtree(HOME, ignore_errors=True)
        maven = ["mvn", "--quiet", "--batch-mode", "--file", str(SOURCES)]
        goal = ["dependency:copy-dependencies", f"-DoutputDirectory={HOME}"]
        subprocess.run([*maven, *goal], stdout=sys.stderr, check=True)
        pom.write_text(wanted)
    driver = SOURCES / "CrossValidate.java"
    subprocess.run(["javac", "-cp", CLASS_PATH, "-d", HOME, driver], check=True)
