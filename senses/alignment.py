"""Finding a lemma's senses again in another edition of its dictionary.

Only glosses, examples and usage tags are compared. Numbers, keys and order are never looked at.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from operator import attrgetter

import numpy as np
import scipy

from core.text import fold
from senses.formats.records import SenseRecord

# A link is sure from this likeness on, if no rival on either side comes within the margin.
_SURE = 0.7
_MARGIN = 0.25
# Below this, no candidate is worth proposing.
_PLAUSIBLE = 0.3
# Likeness is measured on this much of a gloss, as the comparison is quadratic.
_COMPARED_CHARACTERS = 2000


class Verdict(StrEnum):
    SAME = "same"
    REWORDED = "reworded"
    DOUBTFUL = "doubtful"
    GONE = "gone"
    # Made by a campaign, and so in no dictionary. Only its caller knows that.
    OWN = "own"


@dataclass(frozen=True, slots=True)
class Match:
    """An old sense and its likeliest counterpart. A person must settle all but the sure ones."""

    old: SenseRecord
    new: SenseRecord | None
    verdict: Verdict

    @property
    def sure(self) -> bool:
        return self.verdict in (Verdict.SAME, Verdict.REWORDED)


@dataclass(frozen=True, slots=True)
class _Profile:
    words: tuple[str, ...]
    trigrams: frozenset[str]
    examples: frozenset[tuple[str, ...]]
    usage: tuple[bool, frozenset[str]]


def align_senses(old: Sequence[SenseRecord], new: Sequence[SenseRecord]) -> list[Match]:
    """Give one match for each old sense, in their order. No new sense is proposed twice."""
    if _are_the_same(old, new):
        return [Match(one, other, Verdict.SAME) for one, other in zip(old, new, strict=True)]
    olds, news = [_profile(s) for s in old], [_profile(s) for s in new]
    likeness = np.array([[_likeness(a, b) for b in news] for a in olds]).reshape(len(old), len(new))
    # Cubing keeps a near-perfect pair from being broken up for two middling ones.
    pairs = dict(
        zip(*scipy.optimize.linear_sum_assignment(likeness**3, maximize=True), strict=True)
    )
    matches = []
    for row, sense in enumerate(old):
        column = pairs.get(row)
        if column is None or likeness[row, column] < _PLAUSIBLE:
            matches.append(Match(sense, None, Verdict.GONE))
        else:
            matches.append(Match(sense, new[column], _verdict(olds, news, likeness, row, column)))
    return matches


def gloss_changes(old: str, new: str) -> list[tuple[str, str]]:
    """Runs of words, each `kept`, `removed` or `added`, that lead from one gloss to the other."""
    before, after = re.findall(r"\S+\s*", f"{old} "), re.findall(r"\S+\s*", f"{new} ")
    runs = []
    for operation, i, j, m, n in SequenceMatcher(None, before, after).get_opcodes():
        if operation == "equal":
            runs.append(("kept", "".join(after[m:n])))
        else:
            runs += [("removed", "".join(before[i:j])), ("added", "".join(after[m:n]))]
    return [run for run in runs if run[1]]


def _are_the_same(old: Sequence[SenseRecord], new: Sequence[SenseRecord]) -> bool:
    """As most lemmas are from one dump to the next. No two may share a gloss."""
    said = attrgetter("gloss", "examples", "tags", "pronominal")
    if list(map(said, old)) != list(map(said, new)):
        return False
    return len({_words(sense.gloss) for sense in old} - {()}) == len(old)


def _gave_an_example(sense: _Profile, match: _Profile, others: list[_Profile]) -> bool:
    """An example that changed senses is the mark of a split or a merge."""
    return any(other.examples & (sense.examples - match.examples) for other in others)


def _verdict_on_one_gloss(old: _Profile, new: _Profile, others: list[_Profile]) -> Verdict:
    """Dictionaries give one gloss to a transitive and an intransitive sense."""
    twins = [other for other in others if other.words == old.words]
    same_use = old.usage == new.usage or old.examples & new.examples
    told_apart = all(twin.usage not in (old.usage, new.usage) for twin in twins)
    return Verdict.SAME if same_use and told_apart else Verdict.DOUBTFUL


def _verdict(
    olds: list[_Profile], news: list[_Profile], likeness: np.ndarray, row: int, column: int
) -> Verdict:
    old, new = olds[row], news[column]
    other_olds, other_news = olds[:row] + olds[row + 1 :], news[:column] + news[column + 1 :]
    moved = _gave_an_example(old, new, other_news) or _gave_an_example(new, old, other_olds)
    if moved or old.usage[0] != new.usage[0]:
        return Verdict.DOUBTFUL
    if old.words and old.words == new.words:
        return _verdict_on_one_gloss(old, new, [*other_olds, *other_news])
    rivals = [*np.delete(likeness[row], column), *np.delete(likeness[:, column], row)]
    stands_out = likeness[row, column] >= max(_SURE, max(rivals, default=0) + _MARGIN)
    # One word can reverse a gloss, so likeness alone is no proof: an example must bear it out.
    if stands_out and _gloss_likeness(old, new) >= _SURE and old.examples & new.examples:
        return Verdict.REWORDED
    return Verdict.DOUBTFUL


def _profile(sense: SenseRecord) -> _Profile:
    words, start = _words(sense.gloss), sense.gloss[:_COMPARED_CHARACTERS]
    padded = [f" {word} " for word in _words(start) or (start,)]
    return _Profile(
        words,
        frozenset(word[i : i + 3] for word in padded for i in range(len(word) - 2)),
        frozenset(filter(None, (_words(example.text) for example in sense.examples))),
        (sense.pronominal, frozenset(map(fold, sense.tags))),
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", fold(text)))


def _gloss_likeness(a: _Profile, b: _Profile) -> float:
    return 2 * len(a.trigrams & b.trigrams) / (len(a.trigrams) + len(b.trigrams) or 1)


def _likeness(a: _Profile, b: _Profile) -> float:
    """The likeness of the glosses, raised by shared examples; usage tags only break ties."""
    shared = len(a.examples & b.examples) / (min(len(a.examples), len(b.examples)) or 1)
    gloss = _gloss_likeness(a, b)
    return gloss + (1 - gloss) * 0.6 * shared + 0.01 * (a.usage == b.usage)
