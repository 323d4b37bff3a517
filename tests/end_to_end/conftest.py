"""Fixtures that run the real program. FAULTGRID_BINARY names it; CTest sets that."""

import os
from pathlib import Path

import pytest
from harness import Faultgrid


@pytest.fixture
def faultgrid(tmp_path):
    """The program, with a store of its own, run in `tmp_path`."""
    program = Faultgrid(tmp_path)
    yield program
    program.close()


@pytest.fixture
def defects():
    """The folder of the 115 real tables."""
    if not os.environ.get("FAULTGRID_DATA"):
        pytest.skip("FAULTGRID_DATA is not set, so the real tables are not at hand")
    return Path(os.environ["FAULTGRID_DATA"]).resolve() / "defects"
