"""Where a user's machine keeps what proofcheck can work out again."""

import os
from pathlib import Path


def user_cache_folder() -> Path | None:
    """None for a user who has no home."""
    base = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return base / "proofcheck" if base.is_absolute() else None
