from argparse import ArgumentParser
from typing import Any

from annotation.accounts.invitations import renew_invitation
from annotation.accounts.users import account_named
from annotation.management.base import PolysemeCommand, Result


class Command(PolysemeCommand):
    help = "Print a one-time link with which a person chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", help="the person's user name")

    def run(self, **options: Any) -> Result:
        user = account_named(options["user"])
        return {"user": user.username, "link": renew_invitation(user, by=None)}

    def describe(self, result: Result) -> str:
        return f"Send {result['user']} this link, which works once: {result['link']}"
