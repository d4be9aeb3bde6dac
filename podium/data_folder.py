"""The folder that holds a site's secret key and, by default, everything else that it stores."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def prepare(folder: Path) -> Path:
    """Create the folder, readable by its owner alone because it holds the solutions."""
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("files", "queue", "tmp"):
        (folder / name).mkdir(mode=0o700, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # Linking fails if the name is taken, so processes that start together agree on one key.
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def note_address(folder: Path, url: str) -> None:
    with contextlib.suppress(OSError):  # A site on a full disk must still start.
        (folder / "address").write_text(url)


def last_address(folder: Path) -> str:
    """Where `podium serve` last listened, if it has run on this folder."""
    path = folder / "address"
    return path.read_text() if path.exists() else ""
