"""The site's own settings, on a throw-away data folder, whatever the shell's environment says."""

import atexit
import os
import shutil
import tempfile

from tests.services import SITE_VARIABLES

for name in [name for name in os.environ if name.startswith(SITE_VARIABLES)]:
    del os.environ[name]
os.environ["PODIUM_DATA_DIR"] = tempfile.mkdtemp(prefix="podium-test-")
atexit.register(shutil.rmtree, os.environ["PODIUM_DATA_DIR"], ignore_errors=True)

from podium.settings import *  # noqa: E402, F403
from podium.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, not memory, so that threads race as processes do.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
# Messages stay in this process and nothing consumes them: tests call `builders.run_workers`.
CELERY_BROKER_URL = "memory://"
CELERY_BROKER_TRANSPORT = None
