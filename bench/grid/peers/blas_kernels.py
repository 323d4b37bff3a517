"""Prints the kernels that OpenBLAS chooses in the peers' environment."""

import numpy  # noqa: F401 (it loads OpenBLAS)
from threadpoolctl import threadpool_info

if __name__ == "__main__":
    for library in threadpool_info():
        if library["internal_api"] == "openblas":
            print(library["architecture"])
