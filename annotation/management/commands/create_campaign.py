from argparse import ArgumentParser
from typing import Any

from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.sampling import draw_sample
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument, progress_bar
from annotation.management.sampling import (
    add_sampling_arguments,
    describe_draw,
    draw_result,
    sampling_from,
)
from annotation.models import Campaign
from corpora.models import Corpus
from senses.models import Inventory

_RULES = ("overlap", "overlap_share", "suggestions", "control_share", "encoder")


class Command(PolysemeCommand):
    help = "Draw a sample of occurrences and start a campaign on it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("--inventory", required=True)
        parser.add_argument(
            "--order",
            choices=Campaign.Order.values,
            help="lemma by lemma (default), or every word of the texts as they are read",
        )
        parser.add_argument("--overlap", type=int, help="labels an item (default: 2)")
        parser.add_argument(
            "--overlap-share", type=float, help="share of items with that many (default: 1)"
        )
        parser.add_argument("--suggestions", choices=Campaign.Suggestions.values)
        parser.add_argument(
            "--control-share", type=float, help="share of items with no suggestion (default: 0.2)"
        )
        parser.add_argument("--encoder", help="the suggestion model's hub name or folder")
        add_sampling_arguments(parser)

    def run(self, **options: Any) -> Result:
        inventory = Inventory.named(options["inventory"])
        corpora = [Corpus.named(name) for name in dict.fromkeys(options["corpus"])]
        sampling = sampling_from(options)
        if options["preview"]:
            return draw_result(draw_sample(inventory, corpora, sampling), options)
        rules = {rule: options[rule] for rule in _RULES if options[rule] is not None}
        campaign = Campaign(name=options["campaign"], inventory=inventory, **rules)
        with progress_bar("Drawing") as progress:
            draw = create_campaign(campaign, corpora, sampling, manager=None, progress=progress)
        return draw_result(draw, options)

    def describe(self, result: Result) -> str:
        return describe_draw(result)
