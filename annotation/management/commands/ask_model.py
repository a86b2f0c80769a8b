import time
from argparse import ArgumentParser
from typing import Any

from annotation.jobs.running import RetryLaterError
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument, progress_bar
from annotation.models import Campaign
from annotation.systems.asking import ask_round
from annotation.systems.prompts import INSTRUCTIONS
from annotation.systems.runs import DEFAULT_TOKENS, Order, begin_run


class Command(PolysemeCommand):
    help = "Send a campaign's sentences to a language model, and keep its answers as a system."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        add = parser.add_argument
        add("--model", required=True, help="a name in POLYSEME_LANGUAGE_MODELS")
        add("--system", help="the system's name (default: the model's); an existing one goes on")
        add("--tokens", type=int, default=DEFAULT_TOKENS, help="the budget (default: %(default)s)")
        add("--items", type=int, help="ask about this many at most")
        add("--instructions", default=INSTRUCTIONS, help="what the model is told first")

    def run(self, **options: Any) -> Result:
        campaign = Campaign.named(options["campaign"])
        chosen = (options[name] for name in ("model", "tokens", "items", "instructions"))
        run = begin_run(campaign, Order(options["system"] or options["model"], *chosen), actor=None)
        state: dict[str, Any] = {}
        with progress_bar("Asking") as progress:
            while True:
                try:
                    if report := ask_round(run, state, campaign.units.all(), progress):
                        return report
                except RetryLaterError as pause:
                    self.stderr.write(str(pause))
                    time.sleep(pause.delay.total_seconds())

    def describe(self, result: Result) -> str:
        lines = [
            "“{name}” has answers for {predictions:,} items.",
            "Unreadable replies: {unreadable:,}. Tokens spent: {tokens:,}.",
            "{unasked:,} items are left: run this again to go on." * bool(result["unasked"]),
            "The budget is spent." * result["budget_spent"],
            "{failed:,} failed. {fault}" * bool(result["failed"]),
        ]
        return "\n".join(filter(None, lines)).format(**result)
