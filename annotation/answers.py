"""The answers that are not senses of the item's own lemma."""

import re
from typing import NamedTuple

from core.lemmas import Word
from core.spans import Spans

OTHER_POS = "OTHER_POS"
MISSING_SENSE = "MISSING_SENSE"
SPECIAL_ANSWERS = (OTHER_POS, MISSING_SENSE)

# What is said of an automatic tag, in an audit.
CORRECT = "CORRECT"
INCORRECT = "INCORRECT"
JUDGEMENTS = (CORRECT, INCORRECT)

# How an `ExtentAnswer` begins, for a query to narrow its rows by.
EXTENT_MARK = "mwe:"
_EXTENT_ANSWER = re.compile(
    r"mwe:((?:[0-9]{1,6}-[0-9]{1,6},?)*)\|([A-Z]+)\|([^|]+)\|(.*)", re.DOTALL
)


class ExtentAnswer(NamedTuple):
    """That the target is part of an expression, and a sense of that one or MISSING_SENSE.

    It is stored and sent as one answer, so whatever compares answers compares extents too.
    """

    lemma: str
    pos: str
    spans: Spans
    key: str

    @property
    def word(self) -> Word:
        return Word(self.lemma, self.pos)

    @property
    def answer(self) -> str:
        """Such as `mwe:3-6,12-20|VERB|mettre en place|KEY`."""
        spans = ",".join(f"{start}-{end}" for start, end in self.spans)
        lemma = self.lemma.replace("%", "%25").replace("|", "%7C")
        return f"{EXTENT_MARK}{spans}|{self.pos}|{lemma}|{self.key}"

    def with_key(self, key: str | None) -> str | None:
        return key and self._replace(key=key).answer


def expression_in(answer: str) -> ExtentAnswer | None:
    """None for any other answer, and for one that is not spelt as `answer` spells it."""
    if not (match := _EXTENT_ANSWER.fullmatch(answer)):
        return None
    edges = [int(edge) for edge in re.findall("[0-9]+", match[1])]
    lemma = match[3].replace("%7C", "|").replace("%25", "%")
    said = ExtentAnswer(
        lemma, match[2], tuple(zip(edges[::2], edges[1::2], strict=False)), match[4]
    )
    return said if said.answer == answer else None


def extent_in(answer: str) -> str:
    """What the answers on one extent share. It is empty for the target as it was drawn."""
    said = expression_in(answer)
    return said._replace(key="").answer if said else ""


def sense_in(answer: str) -> str:
    """An expression's sense is the same in any sentence, wherever its words stand."""
    said = expression_in(answer)
    return said._replace(spans=()).answer if said else answer
