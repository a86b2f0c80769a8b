"""What is known of a text: fields such as its title, genre or date, whatever file told them."""

import datetime
import re
from collections.abc import Mapping
from functools import lru_cache

from core import limits
from core.text import composed, fold

DOCUMENT = "document"
# Those that `all_fields` may add.
DERIVED_FIELDS = (DOCUMENT, "year", "decade")

_FRENCH_NAMES = {
    "annee": "year",
    "auteur": "author",
    "auteure": "author",
    "autrice": "author",
    "decennie": "decade",
    "dossier": "folder",
    "titre": "title",
}
# A corpus's pages show no answer, and an exported table's places are those of another corpus.
_NOT_METADATA = re.compile(
    r"(answer|annotat(or|eur|rice)|confi(de|a)nce|decision|etiquette|glos[es]|gold|label|"
    r"prediction|reponse|sense?|tag)s?(?![a-z]).*|document|position|sent id|"
)
_SUFFIX = re.compile(r"(?<=.)(\.(txt|text|docx|tei|data|xml|conllu?|gz|bz2|xz))+$", re.IGNORECASE)
_UNSTORABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_YEAR = re.compile(r"(?<![0-9])[0-9]{4}(?=(?:[0-9]{4})?(?![0-9]))")


@lru_cache(maxsize=1000)
def field_name(typed: str) -> str:
    """Return the name under which a field is kept: `year` for `Année`."""
    name = _tidy(typed).lower()[: limits.NAME_CHARACTERS]
    return _FRENCH_NAMES.get(fold(name), name)


def kept_metadata(given: Mapping[str, str]) -> dict[str, str]:
    """Return the fields that have a value, under their names and within the limits."""
    kept: dict[str, str] = {}
    for typed, raw_value in given.items():
        if len(kept) < limits.METADATA_FIELDS and _is_kept(typed) and (value := _tidy(raw_value)):
            kept[field_name(typed)] = value
    return kept


def all_fields(document: str, metadata: Mapping[str, str]) -> dict[str, str]:
    """Add the document, and the year and the decade that a date tells."""
    fields = {DOCUMENT: document} if document else {}
    if year := year_of(metadata.get("year") or metadata.get("date", "")):
        fields |= {"year": year, "decade": f"{year[:3]}0"}
    return {**fields, **metadata}


def without_suffix(file: str) -> str:
    return _SUFFIX.sub("", file)


def year_of(date: str) -> str:
    if re.fullmatch("[0-9]{5}", date):
        # A spreadsheet's date that has lost its format is a number of days.
        return str((datetime.date(1899, 12, 30) + datetime.timedelta(int(date))).year)
    match = _YEAR.search(date)
    return match[0] if match else ""


@lru_cache(maxsize=1000)
def _is_kept(typed: str) -> bool:
    return not _NOT_METADATA.fullmatch(fold(field_name(typed)))


def _tidy(text: str) -> str:
    return " ".join(composed(_UNSTORABLE.sub(" ", text[: limits.METADATA_CHARACTERS])).split())
