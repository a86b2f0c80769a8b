"""An audit's tags, each with what was decided of it, as a table."""

from pathlib import Path

from django.db.models import QuerySet

from annotation.audits.precision import UNSETTLED, outcome_of
from annotation.audits.report import audit_of
from annotation.exports.tables import occurrence_columns, open_csv
from annotation.exports.xlsx import open_sheet
from annotation.models import Campaign, CampaignLemma, Item
from senses.models import Sense

_WRITERS = {".csv": open_csv, ".xlsx": open_sheet}
TABLE_SUFFIXES = tuple(_WRITERS)

# With no `label`, the file cannot be mistaken for gold senses.
_COLUMNS = (
    *occurrence_columns(with_text=True),
    *("predicted_sense", "gloss", "confidence", "origin", "judgement", "decision", "reason"),
)
_OCCURRENCE = (
    *("key", "lemma__lemma", "lemma__pos"),
    *("occurrence__sentence__text", "occurrence__start", "occurrence__end"),
)
_DECISION = ("decision__answers", "decision__kind", "decision__reason")


def write_judged_tags(campaign: Campaign, lemmas: QuerySet[CampaignLemma], path: Path) -> None:
    """Write the tags of these lemmas, in the format of the path's suffix."""
    origin = f"model-labelled by {audit_of(campaign).tagger}"
    items = Item.objects.filter(lemma__in=lemmas).order_by("rank")
    senses = Sense.objects.of(campaign.inventory_id).filter(key__in=items.values("tag"))
    glosses = senses.by_word(lemmas.values_list("lemma", flat=True), "key", "gloss")
    rows = items.values_list(*_OCCURRENCE, "tag", "tag_confidence", "status", *_DECISION)
    with _WRITERS[path.suffix.lower()](path, _COLUMNS) as write:
        for *occurrence, tag, confidence, status, answers, kind, reason in rows.iterator():
            outcome = outcome_of(status, answers)
            # An adjudicator may download this, and has yet to judge such a tag.
            withheld = confidence is None or outcome in UNSETTLED
            gloss = dict(glosses[occurrence[1], occurrence[2]])[tag]
            said = tag, gloss, "" if withheld else str(confidence), origin
            write((*occurrence, *said, outcome.value, kind or "", reason or ""))
