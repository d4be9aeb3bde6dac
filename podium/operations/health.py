"""Whether this process can take a submission. The broker plays no part: uploads succeed without it."""

import logging
import shutil
import tempfile

from django.conf import settings
from django.core.files.storage import default_storage

from submissions.models import Submission

logger = logging.getLogger(__name__)

LEAST_FREE_BYTES = 10_000_000


def check_database() -> None:
    Submission.objects.filter(pk=0).exists()


def check_disk() -> None:
    tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR).close()
    for folder in (settings.FILE_UPLOAD_TEMP_DIR, settings.DATA_DIR / "files"):
        if (free := shutil.disk_usage(folder).free) < LEAST_FREE_BYTES:
            raise OSError(f"Only {free:,} bytes are free in {folder}.")


def check_storage() -> None:
    default_storage.exists("health")


CHECKS = {"database": check_database, "disk": check_disk, "storage": check_storage}


def failing_parts() -> list[str]:
    failing = []
    for name, check in CHECKS.items():
        try:
            check()
        except Exception as error:
            logger.warning("The health check of the %s failed: %s", name, error)
            failing.append(name)
    return failing
