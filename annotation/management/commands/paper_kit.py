from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from annotation.campaigns.lifecycle import refuse_audit
from annotation.exports.folders import staged_folder
from annotation.gold.paper.kit import ABOUT, write_kit
from annotation.gold.releases import release_named
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument, progress_bar
from annotation.models import Campaign
from core.errors import PolysemeError


class Command(PolysemeCommand):
    help = "Write a release's methods paragraph, tables, charts and references into a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("--release", required=True, help="the release that the paper presents")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")

    def run(self, **options: Any) -> Result:
        campaign = Campaign.named(options["campaign"])
        refuse_audit(campaign)
        release = release_named(campaign, options["release"])
        out = Path(options["out"])
        if (out / ABOUT).exists():
            message = _("%s holds a kit, which you may have edited. Choose another folder.")
            raise PolysemeError(message % out)
        with progress_bar("Counting") as progress, staged_folder(out) as folder:
            report = write_kit(release, folder, progress)
        return report | {"out": str(out)}

    def describe(self, result: Result) -> str:
        return "\n".join([f"The kit is in {result['out']}. Read {ABOUT}.", *result["lacks"]])
