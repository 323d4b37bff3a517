"""Runs the flitsr package on many cases in one process: flitsr_peer.py plain|multi CASE..."""

import sys
import tempfile

from flitsr.main import main

if __name__ == "__main__":
    for case in sys.argv[2:]:
        with tempfile.NamedTemporaryFile() as ranking:
            main([case, "-o", ranking.name, "--flitsr", *["--multi"] * (sys.argv[1] == "multi")])
