from argparse import ArgumentParser
from typing import Any

from annotation.campaigns.deleting import KINDS, delete_unused, obstacle, own_sources
from annotation.management.base import PolysemeCommand, Result
from annotation.models import Campaign
from core.errors import PolysemeError


class Command(PolysemeCommand):
    help = "Delete a campaign with no answer but imported ones, or an unused inventory or corpus."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=KINDS)
        parser.add_argument("name")
        parser.add_argument(
            "--with-sources", action="store_true", help="and what was imported with the campaign"
        )
        parser.add_argument("--yes", action="store_true", help="confirm: it cannot be undone")

    def run(self, **options: Any) -> Result:
        model, name = KINDS[options["kind"]], options["name"]
        if options["yes"] and model.clear_leftovers(name) and not model.called(name):
            return {"kind": options["kind"], "deleted": name}
        subject = model.named(name)
        if not options["yes"]:
            raise PolysemeError(obstacle(subject) or "This cannot be undone. Add --yes to go on.")
        also = (
            own_sources(subject)
            if options["with_sources"] and isinstance(subject, Campaign)
            else []
        )
        for each in (subject, *also):
            delete_unused(each)
        return {"kind": options["kind"], "deleted": subject.name}

    def describe(self, result: Result) -> str:
        return "Deleted the {kind} “{deleted}”.".format_map(result)
