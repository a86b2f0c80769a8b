from argparse import ArgumentParser
from typing import Any

from annotation.accounts.users import account_named
from annotation.management.base import PolysemeCommand, Result
from annotation.site.erasing import erase_account
from core.errors import PolysemeError


class Command(PolysemeCommand):
    help = "Erase an account for good; its labels stay, under a pseudonym."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", help="the person's user name")
        parser.add_argument("--yes", action="store_true", help="confirm: it cannot be undone")

    def run(self, **options: Any) -> Result:
        user = account_named(options["user"])
        if not options["yes"]:
            raise PolysemeError(f"Erasing {user.username} cannot be undone. Add --yes to do it.")
        return {"pseudonym": erase_account(user, actor=None), "labels": user.labels.count()}

    def describe(self, result: Result) -> str:
        return f"Erased. Labels kept under the name {result['pseudonym']}: {result['labels']:,}."
