"""How much of the attention classifier's attention falls on arguments (section 4.4.1)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from annotation.agreement.wilson import share
from corpora.arguments import find_arguments, governing_word
from corpora.formats import Token
from senses.wsd import Vectors
from senses.wsd.attention import Case, cross_validate

_REACH = 20
_MODELS = ("attention", "bag_of_words", "most_frequent_sense")
_SHARES = ("arguments", "same_pos", "other_words")


class Example(NamedTuple):
    """The words near a target that has gold. `target` and `arguments` are places among them."""

    lemma: int
    sense: str
    words: list[Token]
    target: int
    arguments: list[int]


def example_of(lemma: int, sense: str, tokens: Sequence[Token], span: tuple[int, int]) -> Example:
    target = governing_word(tokens, *span) or 0
    first = max(0, target - _REACH)
    words = list(tokens[first : target + _REACH + 1])
    spans = {each for argument in find_arguments(tokens, *span) for each in argument.spans}
    arguments = [n for n, word in enumerate(words) if (word.start, word.end) in spans]
    return Example(lemma, sense, words, target - first, sorted({*arguments} - {target - first}))


def forms_of(examples: Sequence[Example]) -> list[str]:
    return sorted({word.form for example in examples for word in example.words})


def attention_shares(examples: Sequence[Example], vectors: Mapping[str, Vectors]) -> dict[str, Any]:
    """`vectors` has the embedding of each form. Intervals take lemmas as clusters."""
    rows = {form: row for row, form in enumerate(vectors)}
    cases = [Case([rows[w.form] for w in e.words], e.target, e.lemma, e.sense) for e in examples]
    outcomes = cross_validate(cases, np.array(list(vectors.values())))
    found: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for example, outcome in zip(examples, outcomes, strict=True):
        figures = {name: getattr(outcome, name) for name in _MODELS}
        for name, value in (figures | _shares(example, outcome.weights)).items():
            found[name][example.lemma].append(float(value))
    means = {
        name: share([(sum(own), len(own)) for own in found[name].values()], "no argument")
        for name in (*_MODELS, *_SHARES)
    }
    return {
        "items": len(examples),
        "lemmas": len(found["attention"]),
        "items_with_arguments": sum(map(len, found["arguments"].values())),
        "accuracy": {name: means[name] for name in _MODELS},
        "shares": {name: means[name] for name in _SHARES} if found["arguments"] else None,
    }


def _shares(example: Example, weights: Vectors) -> dict[str, float]:
    """Beside the arguments' share, that of as many words drawn at random, on average."""
    arguments, tags = example.arguments, np.array([word.pos for word in example.words])
    context = np.arange(len(weights)) != example.target
    others = context & ~np.isin(np.arange(len(weights)), arguments)
    if not arguments or not others.any():
        return {}
    return {
        "arguments": weights[arguments].sum(),
        "same_pos": sum(weights[context & (tags == tags[n])].mean() for n in arguments),
        "other_words": min(len(arguments) * weights[others].mean(), 1),
    }
