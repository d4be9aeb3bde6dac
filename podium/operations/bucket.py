"""Stored files in an S3 bucket. They are read as streams, so a download starts at once and needs no room here."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from django.core.files.storage import Storage

CLIENT = Config(
    connect_timeout=3,
    read_timeout=30,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=64,
    # Many S3-compatible servers reject the checksums that boto3 adds unasked.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """Callers handle a bucket's failures as they do a disk's."""
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        absent = isinstance(error, ClientError) and error.response["Error"].get("Code") in ("404", "NoSuchKey")
        raise (FileNotFoundError if absent else OSError)(f"S3: {error}") from error


class ObjectReader(io.RawIOBase):
    def __init__(self, client: Any, **address: str) -> None:
        self._client, self._address, self._position = client, address, 0
        self._body: Any = None
        with _as_os_errors():
            reply = client.get_object(**address)
        self._body, self._size = reply["Body"], reply["ContentLength"]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position != self._position:
            self._hang_up()
            self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        with _as_os_errors():
            if self._body is None:
                self._body = self._client.get_object(**self._address, Range=f"bytes={self._position}-")["Body"]
            chunk = self._body.read(len(buffer))
        buffer[: len(chunk)] = chunk
        self._position += len(chunk)
        return len(chunk)

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _hang_up(self) -> None:
        if self._body is not None:
            self._body.close()
            self._body = None


class Bucket(Storage):
    def __init__(self, bucket: str, endpoint: str | None) -> None:
        self.bucket, self.endpoint = bucket, endpoint

    @cached_property
    def client(self) -> Any:
        """One for all threads. The credentials and the region are boto3's usual AWS_ variables."""
        return boto3.Session().client("s3", endpoint_url=self.endpoint, config=CLIENT)

    def _open(self, name: str, mode: str = "rb") -> File:
        return File(io.BufferedReader(ObjectReader(self.client, Bucket=self.bucket, Key=name), 1 << 20), name)

    def _save(self, name: str, content: File) -> str:
        content.seek(0)
        with _as_os_errors():
            self.client.upload_fileobj(content, self.bucket, name)
        return name

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name  # Keys are random.

    def delete(self, name: str) -> None:
        with _as_os_errors():
            self.client.delete_object(Bucket=self.bucket, Key=name)

    def exists(self, name: str) -> bool:
        # A listing, unlike a HEAD, tells a missing key from a missing bucket.
        with _as_os_errors():
            found = self.client.list_objects_v2(Bucket=self.bucket, Prefix=name, MaxKeys=1).get("Contents", [])
        return any(entry["Key"] == name or entry["Key"].startswith(f"{name}/") for entry in found)

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        prefix, folders, files = path and f"{path}/", [], []
        with _as_os_errors():
            pages = self.client.get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self.bucket, Prefix=prefix, Delimiter="/"):
                folders += [entry["Prefix"][len(prefix) : -1] for entry in page.get("CommonPrefixes", [])]
                files += [entry["Key"][len(prefix) :] for entry in page.get("Contents", [])]
        return folders, files

    def size(self, name: str) -> int:
        return self._head(name)["ContentLength"]

    def get_modified_time(self, name: str) -> datetime:
        return self._head(name)["LastModified"]

    def _head(self, name: str) -> dict[str, Any]:
        with _as_os_errors():
            return self.client.head_object(Bucket=self.bucket, Key=name)
