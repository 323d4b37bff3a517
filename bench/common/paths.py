"""Where things are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Downloads and raw results. Git ignores it.
CACHE = ROOT / ".cache" / "bench"
