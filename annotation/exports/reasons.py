"""Why items are left out, in the user's language."""

from collections.abc import Mapping

from annotation.exports.records import Reason
from core.translation import gettext as _


def explain_left_out(counts: Mapping[str, int]) -> list[str]:
    """Return a sentence for each reason that has a count."""
    messages = {
        Reason.UNFINISHED: _("Still waiting for labels: %(count)d."),
        Reason.DISPUTED: _("Disputed and not yet decided: %(count)d."),
        Reason.DROPPED: _("Dropped from the campaign: %(count)d."),
        Reason.EXCLUDED: _("Excluded by an adjudicator: %(count)d."),
        Reason.OTHER_POS: _("Another part of speech (OTHER_POS): %(count)d."),
        Reason.MISSING_SENSE: _("Sense not in the inventory (MISSING_SENSE): %(count)d."),
        Reason.WITHHELD: _("Of a lemma or a passage that you may still label: %(count)d."),
        Reason.RARE_SENSE: _("Of a sense with too few items: %(count)d."),
        Reason.BALANCED: _("Dropped to balance the senses: %(count)d."),
        Reason.SHARED_SENTENCE: _("In a sentence that went to another split: %(count)d."),
    }
    return [text % {"count": counts[key]} for key, text in messages.items() if counts.get(key)]
