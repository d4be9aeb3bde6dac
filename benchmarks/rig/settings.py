from podium.settings import *  # noqa: F403
from podium.settings import INSTALLED_APPS, MIDDLEWARE, env

ROOT_URLCONF = "benchmarks.rig.urls"
INSTALLED_APPS = [*INSTALLED_APPS, "benchmarks.rig"]
if env.bool("BENCHMARK_QUERIES", False):
    MIDDLEWARE = ["benchmarks.rig.counting.count_queries", *MIDDLEWARE]
