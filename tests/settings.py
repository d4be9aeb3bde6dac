"""The site's own settings, on a throw-away data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["PODIUM_DATA_DIR"] = tempfile.mkdtemp(prefix="podium-test-")
atexit.register(shutil.rmtree, os.environ["PODIUM_DATA_DIR"], ignore_errors=True)

from podium.settings import *  # noqa: E402, F403
from podium.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that threads race as processes do.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
