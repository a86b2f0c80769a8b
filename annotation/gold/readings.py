"""Gold that reads a target as part of an expression, as an item of that expression."""

from annotation.answers import EXTENT_MARK, MISSING_SENSE, OTHER_POS, ExtentAnswer, expression_in
from annotation.exports import GoldItem
from annotation.models import Campaign, Item
from annotation.models.selections import Selection, among
from core.lemmas import Word
from core.spans import holding


def expressions_in_gold(campaign: Campaign, selection: Selection) -> set[Word]:
    items = Item.objects.regular().filter(among(selection), campaign=campaign)
    marked = items.filter(decision__answers__0__startswith=EXTENT_MARK)
    found = (expression_in(gold[0]) for gold in marked.values_list("decision__answers", flat=True))
    return {said.word for said in found if said}


def as_read(item: GoldItem) -> GoldItem:
    """It keeps its id and its target, unless the gold leaves out some of that."""
    if not (item.answers and (gold := expression_in(item.answers[0]))):
        return item
    drawn = ExtentAnswer(item.lemma, item.pos, item.spans, MISSING_SENSE)

    def relative(answer: str) -> str:
        """Plain keys are now the expression's, so those of the word must say what they are of."""
        if answer in ("", OTHER_POS):
            return answer
        said = expression_in(answer) or drawn._replace(key=answer)
        return said.key if said._replace(key=gold.key) == gold else said.answer

    if not holding(gold.spans, item.start, item.end):
        start, end = next((a, b) for a, b in gold.spans if a < item.end and item.start < b)
        item = item._replace(start=start, end=end, token=None)
    return item._replace(
        lemma=gold.lemma,
        pos=gold.pos,
        pieces=gold.spans,
        words=(),
        answers=tuple(map(relative, item.answers)),
        labels=tuple((who, relative(now), relative(blind)) for who, now, blind in item.labels),
    )
