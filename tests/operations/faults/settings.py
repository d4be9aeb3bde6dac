from podium.settings import *  # noqa: F403
from podium.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.operations.faults.traps.Traps"]
