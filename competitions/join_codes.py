import re

from accounts.refusals import Refusal
from accounts.throttle import Throttle
from accounts.users import Person
from competitions.models import Competition, Event

BY_ACCOUNT = Throttle("code-account", 10, 300, "Too many wrong codes.")
BY_ADDRESS = Throttle("code-address", 600, 60, "Too many wrong codes from your network.")


def redeem(person: Person, typed: str, address: str) -> Competition | Event:
    """What a join code opens. Wrong guesses count against the account, so a hall behind one router is safe."""
    throttle, key = (BY_ACCOUNT, person.pk) if person.is_authenticated else (BY_ADDRESS, address)
    throttle.check(key)
    code = re.sub(r"[^A-Z0-9]", "", typed.upper())
    found = (
        Competition.objects.filter(join_code=code, launched_at__isnull=False).first()
        or Event.objects.filter(join_code=code).first()
    )
    if found is None:
        throttle.record(key)
        raise Refusal(
            "not_found", "That code opens nothing. Check it, or ask whether the competition is launched.", 404
        )
    return found
