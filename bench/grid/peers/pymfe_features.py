"""Times pymfe: pymfe_features CPU_SECONDS GIBIBYTES PACKED_TABLE...

Prints only the CPU seconds, and ends quietly at the first table that goes over either cap.
"""

import os
import resource
import sys
import threading
import time
import warnings
from pathlib import Path

from pymfe.mfe import MFE

from bench.grid.corpus import Data, unpack
from bench.grid.peers.matching import impute

# Our 22 but the mean multiple correlation, which pymfe lacks.
FEATURES = {
    "general": "nr_inst nr_class nr_attr nr_bin",
    "statistical": "skewness kurtosis sd_ratio",
    "complexity": "f1 f1v f2 f3 f4 l1 l2 l3 n1 n2 n3 n4 t1 t2",
}


class Watchdog:
    """Ends the process. A memory limit would not do: pymfe turns a MemoryError into NaN."""

    def __init__(self, cpu_seconds: float, gibibytes: float) -> None:
        self._cpu_seconds = cpu_seconds
        self._kibibytes = gibibytes * 2**20
        self.restart()
        threading.Thread(target=self._watch, daemon=True).start()

    def restart(self) -> None:
        self._deadline = time.process_time() + self._cpu_seconds

    def _watch(self) -> None:
        while (
            time.process_time() < self._deadline
            and resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < self._kibibytes
        ):
            time.sleep(0.1)
        os._exit(0)


def time_extraction(data: Data) -> float:
    start = time.process_time()
    metrics, _ = impute(data.metrics, data.metrics[:0])
    extractor = MFE(list(FEATURES), " ".join(FEATURES.values()).split(), "mean", random_state=1)
    extractor.fit(metrics, data.labels, transform_num=False, cat_cols=None, suppress_warnings=True)
    extractor.extract(suppress_warnings=True)
    return time.process_time() - start


def main(cpu_seconds: str, gibibytes: str, *paths: str) -> None:
    warnings.simplefilter("ignore")
    watchdog = Watchdog(float(cpu_seconds), float(gibibytes))
    time_extraction(unpack(Path(paths[0])))  # Lazy imports and first calls are not timed.
    for path in paths:
        watchdog.restart()
        print(time_extraction(unpack(Path(path))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
