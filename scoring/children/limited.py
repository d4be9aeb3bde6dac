"""Usage: limited.py SECONDS BYTES SCRIPT [ARGUMENT...]. Sets the limits, then runs the script."""

import resource
import runpy
import sys
from contextlib import suppress

if __name__ == "__main__":
    seconds, memory = float(sys.argv[1]), int(sys.argv[2])
    for kind, limit in (
        (resource.RLIMIT_DATA, memory),
        (resource.RLIMIT_FSIZE, memory),
        # The parent keeps the time; this ends a busy child whose parent was killed.
        (resource.RLIMIT_CPU, int(seconds) + 5),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # A stricter limit already holds, or the system has none of this kind.
            resource.setrlimit(kind, (limit, limit))
    sys.argv = sys.argv[3:]
    runpy.run_path(sys.argv[0], run_name="__main__")
