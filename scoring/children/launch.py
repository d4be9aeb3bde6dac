"""Starts one of this folder's scripts with limits, and with none of this process's environment."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_HERE = Path(__file__).parent
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class ChildFailed(Exception):
    """The child ran out of time or died. The text completes a sentence whose subject is the child."""


def run_script(name: str, folder: Path, *arguments: str, seconds: float, memory: int) -> None:
    """Run the script in `folder`, where it finds its input and leaves its output."""
    environment = {
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "HOME": str(folder),
        "TMPDIR": str(folder),
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        **dict.fromkeys(_THREAD_SETTINGS, "1"),
    }
    command = [sys.executable, "-P", str(_HERE / "limited.py"), str(seconds), str(memory), str(_HERE / name)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        [*command, *arguments],
        cwd=folder,
        env=environment,
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    ) as child:
        try:
            status = child.wait(seconds)
        except subprocess.TimeoutExpired:
            raise ChildFailed(f"took more than {seconds:g} seconds") from None
        finally:
            # The whole group, so that nothing the script started outlives it.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
    if status:
        raise ChildFailed(f"stopped with status {status}, perhaps at its memory limit of {memory >> 20:,} MB")
