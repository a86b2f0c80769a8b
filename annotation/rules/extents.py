"""Which expressions an item's target may be said to be part of."""

from django.utils.translation import gettext as _

from annotation.answers import OTHER_POS, ExtentAnswer, expression_in
from annotation.models import Campaign, CampaignLemma, Item
from core import limits
from core.errors import PolysemeError
from core.pos import UD_TAGS
from core.spans import Spans, joined
from core.text import normalise_lemma
from corpora.expressions import has_several_words, parts_of


def lemma_of(campaign: Campaign, said: ExtentAnswer) -> CampaignLemma:
    """The expression as a lemma of the campaign, which need have no row for it."""
    return CampaignLemma(campaign=campaign, name=said.lemma, lemma=said.lemma, pos=said.pos)


def meant_by(lemma: CampaignLemma, answer: str) -> tuple[CampaignLemma, str]:
    """The lemma that an answer on one of this lemma's items is about, and its key there."""
    said = expression_in(answer)
    return (lemma_of(lemma.campaign, said), said.key) if said else (lemma, answer)


def may_stand_for(other: str, lemma: str, form: str) -> bool:
    """Whether a target of this lemma and form may be read as the other lemma.

    Revisions go by this, so that what they touch tells nothing of anybody's labels. An expression
    that was drawn may turn out to be one of its words, used alone.
    """
    if has_several_words(other):
        return not {*parts_of(lemma), *parts_of(form)}.isdisjoint(parts_of(other))
    return has_several_words(lemma) and other in parts_of(lemma)


def target_form(item: Item) -> str:
    return item.occurrence.sentence.text[item.occurrence.start : item.occurrence.end]


def holds_target(item: Item, spans: Spans) -> bool:
    return any(start < item.occurrence.end and item.occurrence.start < end for start, end in spans)


def is_another_reading(item: Item, said: ExtentAnswer) -> bool:
    """The item's own lemma on its own words has plain keys, so that equal answers are equal."""
    own = item.lemma
    if (said.lemma, said.pos, said.spans) == (own.lemma, own.pos, item.occurrence.spans):
        return False
    # Revisions follow only the tagsets that the campaign's own lemmas have.
    if said.pos != own.pos and said.pos in item.campaign.tagsets:
        return False
    is_lemma = said.lemma == normalise_lemma(said.lemma)[: limits.LEMMA_CHARACTERS]
    return (
        is_lemma and said.pos in UD_TAGS and may_stand_for(said.lemma, own.lemma, target_form(item))
    )


def check_spans(item: Item, spans: Spans) -> None:
    text = item.occurrence.sentence.text
    pieces = [text[start:end] if end <= len(text) else "" for start, end in spans]
    if (
        not all(piece and piece == piece.strip() for piece in pieces)
        or joined(text, spans) != spans
    ):
        raise PolysemeError(_("These are not words of the sentence."))
    if not holds_target(item, spans):
        raise PolysemeError(_("The target must be one of the expression's words."))


def check_extent(item: Item, answer: str) -> None:
    """Refuse an answer whose expression is not one round this item's target."""
    if said := expression_in(answer):
        check_spans(item, said.spans)
        if said.key == OTHER_POS or not is_another_reading(item, said):
            message = _("This target cannot be labelled as part of “%s”.")
            raise PolysemeError(message % said.lemma)
