"""The folder that holds a site's secret key and, by default, everything else that it stores."""

import contextlib
import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.core.management import CommandError


def prepare(folder: Path) -> Path:
    """Create the folder, readable by its owner alone because it holds the solutions."""
    folder = folder.expanduser().resolve()
    try:
        for path in (folder, folder / "files", folder / "queue", folder / "tmp"):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise CommandError(f"Cannot keep data in {folder}: {error.strerror}. Set PODIUM_DATA_DIR.") from error
    return folder


@contextlib.contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    with (folder / "serve.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = f"Podium is already running on {folder}. Stop it, or set another PODIUM_DATA_DIR."
            raise CommandError(message) from None
        yield


def secret_key(folder: Path, new: str = "") -> str:
    """The folder's key. If it has none, it gets `new` or a random one."""
    path = folder / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(new or secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # Linking fails if the name is taken, so processes that start together agree on one key.
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def replace_secret_key(folder: Path, key: str) -> None:
    (folder / "secret_key").unlink(missing_ok=True)
    secret_key(folder, key)


def note_address(folder: Path, url: str) -> None:
    with contextlib.suppress(OSError):  # A site on a full disk must still start.
        (folder / "address").write_text(url)


def last_address(folder: Path) -> str:
    """Where `podium serve` last listened, if it has run on this folder."""
    path = folder / "address"
    return path.read_text() if path.exists() else ""
