"""Whether this process can take a submission. The broker plays no part: uploads succeed without it."""

import logging
import tempfile

from django.conf import settings
from django.core.files.storage import default_storage

from competitions.storage import RESERVED_BYTES, room_left
from submissions.models import Submission

logger = logging.getLogger(__name__)


def check_database() -> None:
    Submission.objects.filter(pk=0).exists()


def check_disk() -> None:
    tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR).close()
    if room_left() <= 0:
        raise OSError(f"Under {RESERVED_BYTES / 1e6:.0f} MB are free in {settings.DATA_DIR}, so uploads are refused.")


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
