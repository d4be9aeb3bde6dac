from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from accounts.models import Site


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return Site.current().open_signup
