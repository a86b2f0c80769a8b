from typing import Any

from annotation.accounts.invitations import first_administrator_link
from annotation.management.base import PolysemeCommand, Result
from core.errors import PolysemeError


class Command(PolysemeCommand):
    help = "Print the link with which the site's first administrator chooses a password."

    def run(self, **options: Any) -> Result:
        link = first_administrator_link()
        if link is None:
            raise PolysemeError("The site has an administrator, who can log in.")
        return {"invitation": link}

    def describe(self, result: Result) -> str:
        return f"Choose the administrator's password: {result['invitation']}"
