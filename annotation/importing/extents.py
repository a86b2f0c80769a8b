"""Imported labels that read their target as part of an expression."""

from django.utils.translation import gettext as _

from annotation.answers import EXTENT_MARK, OTHER_POS, ExtentAnswer, expression_in
from annotation.importing.senses import Meaning, SenseIndex
from annotation.models import Campaign, CampaignLemma
from annotation.rules.extents import check_extent
from core import limits
from core.errors import FileError, PolysemeError
from corpora.formats import LabelRecord


class Extents:
    def __init__(self, campaign: Campaign, senses: SenseIndex, file: str) -> None:
        self._items = campaign.items.select_related("lemma", "occurrence__sentence")
        self._senses, self._file = senses, file
        marked = campaign.items.filter(decision__answers__0__startswith=EXTENT_MARK)
        rows = marked.values_list("pk", "decision__answers")
        self._gold = {pk: expression_in(answers[0]) for pk, answers in rows}

    def said(self, item_id: int, lemma: CampaignLemma, record: LabelRecord) -> ExtentAnswer | None:
        """An export files an item under the expression of its gold, whose keys are then plain."""
        said, gold = expression_in(record.label), self._gold.get(item_id)
        if gold and record.lemma == gold.lemma != lemma.lemma:
            return said or gold._replace(key=record.label)
        return said if record.lemma in ("", lemma.lemma, lemma.name) else None

    def meaning(self, item_id: int, said: ExtentAnswer, record: LabelRecord) -> Meaning:
        if record.label == OTHER_POS:
            return Meaning(OTHER_POS, None)
        item = self._items.get(pk=item_id)
        self._senses.add(said.word)
        sense = self._senses.meaning(said.word, said.key, self._file, record.line)
        if said[:3] == (item.lemma.lemma, item.lemma.pos, item.occurrence.spans):
            return sense
        answer = said._replace(key=sense.answer).answer
        if len(answer) > limits.KEY_CHARACTERS:
            cause = _("a key is longer than the limit of %(most)d characters")
            raise FileError(self._file, cause % {"most": limits.KEY_CHARACTERS}, record.line)
        try:
            check_extent(item, answer)
        except PolysemeError as error:
            raise FileError(self._file, str(error), record.line) from None
        return Meaning(answer, sense.sense_id)
