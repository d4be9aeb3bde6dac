"""A Celery broker in a folder: a subfolder for each queue, a file for each message.

Kombu's own filesystem transport lets a reader see a half-written message, and stops the worker at a broken one.
"""

import logging
import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads

logger = logging.getLogger(__name__)


class Channel(virtual.Channel):
    def _folder(self, queue: str) -> str:
        return f"{self.connection.client.transport_options['folder']}/{queue}"

    def _names(self, queue: str) -> list[str]:
        try:
            return [name for name in os.listdir(self._folder(queue)) if name.endswith(".json")]  # noqa: PTH208
        except FileNotFoundError:
            return []

    def _put(self, queue: str, message: dict[str, Any], **_: object) -> None:
        draft = Path(self._folder(queue), f"{time.time_ns()}-{uuid.uuid4().hex}.draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(dumps(message))
            draft.rename(draft.with_suffix(".json"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        for name in sorted(self._names(queue)):
            path = Path(self._folder(queue), name)
            try:
                content = path.read_bytes()
                path.unlink()  # Only one worker can succeed in this, and the message is that one's.
            except OSError:
                continue
            try:
                message = loads(content)
                if self.Message(message, channel=self).decode() and message["headers"]["task"]:
                    return message
            except Exception:
                logger.warning("Dropped the broken message %s", name)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._names(queue))

    def _purge(self, queue: str) -> int:
        names = self._names(queue)
        for name in names:
            Path(self._folder(queue), name).unlink(missing_ok=True)
        return len(names)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.02
