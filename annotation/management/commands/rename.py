from argparse import ArgumentParser
from typing import Any

from annotation.accounts.users import account_named, rename_account
from annotation.campaigns.deleting import KINDS
from annotation.campaigns.renaming import rename
from annotation.management.base import PolysemeCommand, Result


class Command(PolysemeCommand):
    help = "Rename a campaign, a corpus, an inventory or an account. The old name goes on working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=[*KINDS, "account"])
        parser.add_argument("name")
        parser.add_argument("new_name")

    def run(self, **options: Any) -> Result:
        kind, name, new_name = options["kind"], options["name"], options["new_name"]
        if kind == "account":
            return {"kind": kind, "name": rename_account(account_named(name), new_name)}
        return {"kind": kind, "name": rename(KINDS[kind].named(name), new_name, actor=None)}

    def describe(self, result: Result) -> str:
        return "The {kind} is now named “{name}”.".format_map(result)
