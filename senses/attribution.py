"""Where an inventory comes from, as far as its files tell."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

from senses.formats.records import Credit, CreditedEntry, EntryRecord
from senses.models import Inventory

# Without a version, which depends on the date of the pages.
_WIKTIONARY_LICENCE = "CC BY-SA"
# The formats that come from Wiktionary, and whom else each credits.
_THROUGH = {"wiktextract": " / wiktextract", "dbnary": " / DBnary", "wikitext": ""}
_DATE = re.compile(r"(?<!\d)(20\d\d)-?(\d\d)-?(\d\d)(?!\d)")


def credited(
    inventory: Inventory, entries: Iterable[EntryRecord], format_name: str
) -> Iterator[EntryRecord]:
    """Pass entries on. What the first tells of its origin fills what the user left blank."""
    pending = True
    for entry in entries:
        if pending:
            pending = False
            credit = _credit(entry, format_name)
            inventory.source = inventory.source or credit.source
            inventory.licence = inventory.licence or credit.licence
            inventory.url = inventory.url or credit.url
            inventory.notice = inventory.notice or credit.notice
            if credit.by_frequency:
                inventory.ordered_by = Inventory.Order.FREQUENCY
        yield entry


def _credit(entry: EntryRecord, format_name: str) -> Credit:
    if format_name in _THROUGH:
        host = urlsplit(entry.url).hostname or "www.wiktionary.org"
        source = f"Wiktionary ({host}){_THROUGH[format_name]}"
        return Credit(source, _WIKTIONARY_LICENCE, f"https://{host}/")
    return entry.credit if isinstance(entry, CreditedEntry) else Credit()


def date_in_names(paths: Iterable[Path]) -> date | None:
    """The date in names such as `fr_dbnary_ontolex_20180401.ttl`, if they give just one."""
    dates = set()
    for parts in (parts for path in paths for parts in _DATE.findall(path.name)):
        with contextlib.suppress(ValueError):
            dates.add(date(*map(int, parts)))
    return dates.pop() if len(dates) == 1 else None
