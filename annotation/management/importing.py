"""What the commands that import corpora and labels share."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from annotation.management.base import Result, comma_separated
from core.headers import Choices
from core.pos import UD_TAGS, universal_pos
from core.text import composed
from senses.models import Inventory


def part_of_speech(name: str) -> str:
    tag = universal_pos(name)
    if tag is None:
        raise ArgumentTypeError(f"“{name}” is not one of {', '.join(UD_TAGS)}")
    return tag


def add_name_and_inventory(parser: ArgumentParser) -> None:
    parser.add_argument("--name", required=True, help="the name of the corpus and the campaign")
    parser.add_argument("--inventory", help="holds the senses (default: one made from the answers)")


def add_table_choices(parser: ArgumentParser) -> None:
    pairs: dict[str, Any] = {"action": "append", "type": _pair, "default": []}
    parser.add_argument(
        "--column", metavar="NAME=HEADER", help="such as lemma=Vedette, or lemma=3", **pairs
    )
    parser.add_argument(
        "--fill", metavar="NAME=VALUE", help="for every row, such as lemma=geler", **pairs
    )
    parser.add_argument("--no-header", action="store_true", help="the table's first row is data")


def add_authors(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--account",
        action="append",
        type=_account,
        default=[],
        metavar="NAME=USER",
        help="give this name's labels to that account (default: the account of the same name)",
    )


def _account(text: str) -> tuple[str, str]:
    name, _equals, user = text.rpartition("=")
    if not (name.strip() and user.strip()):
        raise ArgumentTypeError("write the name in the file, then =, then a user name")
    return composed(name.strip()), user.strip()


def with_accounts(summary: str, result: Result) -> str:
    pairs = result["accounts"].items()
    told = ", ".join(user if name == user else f"{user} (for {name})" for name, user in pairs)
    return with_notes(f"{summary}\nAccounts: {told}." if told else summary, result)


def table_choices(options: dict[str, Any]) -> Choices:
    return Choices(dict(options["column"]), dict(options["fill"]), not options["no_header"])


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write a column's name, then =, as in lemma={text}")
    return name.strip().lower(), value.strip()


def named_inventory(name: str | None) -> Inventory | None:
    return Inventory.named(name) if name else None


def with_notes(summary: str, result: Result) -> str:
    return "\n".join([summary, *(f"{note}: {count:,}" for note, count in result["notes"].items())])


def parts_of_speech(names: str) -> list[str]:
    return [part_of_speech(name) for name in comma_separated(names)]
