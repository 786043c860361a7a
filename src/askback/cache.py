"""Where askback keeps what it can make again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_root() -> Path:
    return Path(os.environ.get("ASKBACK_CACHE") or user_cache_path("askback"))
