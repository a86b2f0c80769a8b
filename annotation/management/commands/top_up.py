from argparse import ArgumentParser
from typing import Any

from annotation.campaigns.lifecycle import draw_more, top_up
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument, progress_bar
from annotation.management.sampling import (
    add_sampling_arguments,
    describe_draw,
    draw_result,
    sampling_from,
)
from annotation.models import Campaign
from corpora.models import Corpus


class Command(PolysemeCommand):
    help = "Add items to a running campaign. --per-lemma counts those that it has."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        add_sampling_arguments(parser)

    def run(self, **options: Any) -> Result:
        campaign = Campaign.named(options["campaign"])
        corpora = [Corpus.named(name) for name in dict.fromkeys(options["corpus"])]
        sampling = sampling_from(options)
        if options["preview"]:
            return draw_result(draw_more(campaign, corpora, sampling), options)
        with progress_bar("Drawing") as progress:
            draw = top_up(campaign, corpora, sampling, actor=None, progress=progress)
        return draw_result(draw, options)

    def describe(self, result: Result) -> str:
        return describe_draw(result)
