"""How the clients learn whose token they hold."""

from typing import Any

from accounts.tokens import find_token
from podium.api.kaggle.rpc import Call


def introspect_token(call: Call) -> dict[str, Any]:
    token = find_token(call["token"])
    return {"active": True, "username": token.user.username} if token else {"active": False}


def hello(call: Call) -> dict[str, Any]:
    return {"userName": call.caller.user.username}
