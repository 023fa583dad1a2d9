"""The words in which studies are written.

Tune on `tuning.toml`, and report rates on `held_out.toml`. Whoever works on how fslib recognises columns
should not open the second, or it no longer measures anything.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

VOCABULARIES = ("tuning", "held_out")


@cache
def read_vocabulary(name: str) -> dict[str, Any]:
    """Read a vocabulary. The comments in `tuning.toml` say what it holds."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
