from argparse import ArgumentParser
from typing import Any

from annotation.management.base import PolysemeCommand, Result, add_campaign_argument
from annotation.models import Campaign
from annotation.systems.storing import delete_system, system_named


class Command(PolysemeCommand):
    help = "Delete one of a campaign's systems, with its predictions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("system", help="the system's name")

    def run(self, **options: Any) -> Result:
        system = system_named(Campaign.named(options["campaign"]), options["system"])
        delete_system(system, actor=None)
        return {"system": system.name}

    def describe(self, result: Result) -> str:
        return "“{system}” is deleted.".format(**result)
