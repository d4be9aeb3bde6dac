"""Run all benchmarks, or the named ones. The status is 1 if a target is missed."""

import argparse
import asyncio
import subprocess
import sys

from benchmarks import board, deadline, from_table, memory, opening, rescoring, reveal, scale, survey, upload
from benchmarks.deployments import DEPLOYMENTS, deployed
from benchmarks.report import missed

ON_A_SITE = {
    module.__name__.rpartition(".")[2]: module.run
    for module in (board, scale, upload, deadline, opening, reveal, rescoring, memory, from_table)
}
PROGRAMS = ("scoring", "scoring_metrics", "scoring_memory", "uncertainty")
NAMES = (*ON_A_SITE, "survey", *PROGRAMS)


def run_on(deployment: str, name: str) -> None:
    print(f"{name}, {deployment}", flush=True)
    if name == "survey":
        asyncio.run(survey.run(deployment))
    else:
        with deployed(deployment) as site:
            asyncio.run(ON_A_SITE[name](site))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--deployment", choices=DEPLOYMENTS, help="default: both")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"There is no benchmark called {unknown.pop()}.")
    for name in options.names or NAMES:
        if name not in PROGRAMS:
            for deployment in [options.deployment] if options.deployment else DEPLOYMENTS:
                run_on(deployment, name)
        elif subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            missed.append(name)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
