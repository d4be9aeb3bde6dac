from django.db import transaction

from accounts.models import User
from accounts.users import Person, require_admin
from competitions.editing import erase
from competitions.models import Competition


@transaction.atomic
def remove_demo(admin: Person) -> None:
    require_admin(admin)
    erase_demo()


def erase_demo() -> None:
    for competition in Competition.objects.filter(demo=True):
        erase(competition)
    User.objects.filter(simulated=True).delete()
