"""Which items an export keeps. An item that it drops stays in the stream, with the reason."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from annotation.answers import MISSING_SENSE, OTHER_POS
from annotation.exports.draws import draw
from annotation.exports.options import Options
from annotation.exports.records import (
    GoldItem,
    GoldSentence,
    Reason,
    SenseName,
    Sentences,
)
from core.errors import ConflictError
from core.translation import gettext as _


def stratum(item: GoldItem) -> SenseName:
    """Return the sense under which an item is balanced and split: the first of its answers."""
    return item.lemma, item.pos, item.answers[0]


def kept_items(sentence: GoldSentence) -> tuple[GoldItem, ...]:
    return tuple(item for item in sentence.items if not item.left_out)


def _leave_out(
    sentences: Iterable[GoldSentence], reason_for: Callable[[GoldItem], str]
) -> Iterator[GoldSentence]:
    return (leave_out_of(sentence, reason_for) for sentence in sentences)


def leave_out_of(sentence: GoldSentence, reason_for: Callable[[GoldItem], str]) -> GoldSentence:
    reasons = [item.left_out or reason_for(item) for item in sentence.items]
    pairs = list(zip(sentence.items, reasons, strict=True))
    if all(item.left_out == reason for item, reason in pairs):
        return sentence
    return sentence._replace(items=tuple(item._replace(left_out=reason) for item, reason in pairs))


def select(sentences: Sentences, options: Options) -> Sentences:
    def gold() -> Iterator[GoldSentence]:
        return _leave_out(sentences(), lambda item: _special_reason(item, options))

    if not options.samples:
        return gold
    sizes = Counter(stratum(item) for sentence in gold() for item in kept_items(sentence))
    if sizes and max(sizes.values()) < options.min_per_sense:
        message = _(
            "No sense has %(minimum)d items: the commonest has %(most)d. "
            "Lower the minimum per sense."
        )
        raise ConflictError(
            message % {"minimum": options.min_per_sense, "most": max(sizes.values())}
        )
    return lambda: _leave_out(gold(), _Sampler(sizes, options).reason_for)


def _special_reason(item: GoldItem, options: Options) -> str:
    if OTHER_POS in item.answers and not options.keep_other_pos:
        return Reason.OTHER_POS
    if MISSING_SENSE in item.answers and not options.keep_missing_sense:
        return Reason.MISSING_SENSE
    return ""


class _Sampler:
    """Draws each sense's quota in one pass, by selection sampling (Knuth's algorithm S)."""

    def __init__(self, sizes: Counter[SenseName], options: Options) -> None:
        self._seed = options.seed
        self._to_come = {key: size for key, size in sizes.items() if size >= options.min_per_sense}
        smallest: dict[tuple[str, str], int] = {}
        for key, size in self._to_come.items():
            smallest[key[:2]] = min(size, smallest.get(key[:2], size))
        self._wanted = {
            key: smallest[key[:2]] if options.balance else size
            for key, size in self._to_come.items()
        }

    def reason_for(self, item: GoldItem) -> str:
        key = stratum(item)
        if key not in self._wanted:
            return Reason.RARE_SENSE
        is_kept = draw(self._seed, item.key) % self._to_come[key] < self._wanted[key]
        self._to_come[key] -= 1
        self._wanted[key] -= is_kept
        return "" if is_kept else Reason.BALANCED
