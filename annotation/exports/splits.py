"""Seeded train, dev and test sets that share no sentence, not even two copies of one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from annotation.exports.draws import draw, letters
from annotation.exports.options import Options
from annotation.exports.records import GoldSentence, Reason, SenseName, Sentences
from annotation.exports.selection import kept_items, leave_out_of, stratum

# The strata of the items on each distinct sentence, under the sentence's random number.
_Texts = dict[int, tuple[SenseName, ...]]
# Gives a sentence's split, and the sentence with the items that cannot go there left out.
Splitter = Callable[[GoldSentence], tuple[str, GoldSentence]]


def plan_splits(sentences: Sentences, options: Options) -> Splitter:
    if not options.split:
        return lambda sentence: ("", sentence)
    texts = _gather(sentences(), options.seed)
    if options.split_by == "lemma":
        return _by_lemma(texts, options.shares, options.seed)
    splits = _stratify(texts, options.shares)
    return lambda sentence: (splits.get(_number(sentence, options.seed), ""), sentence)


def _number(sentence: GoldSentence, seed: int) -> int:
    return draw(seed, letters(sentence))


def _gather(sentences: Iterable[GoldSentence], seed: int) -> _Texts:
    texts: _Texts = {}
    shared: dict[SenseName, SenseName] = {}
    for sentence in sentences:
        if strata := [shared.setdefault(key, key) for key in map(stratum, kept_items(sentence))]:
            number = _number(sentence, seed)
            texts[number] = (*texts.get(number, ()), *strata)
    return texts


def _stratify(texts: _Texts, shares: dict[str, int]) -> dict[int, str]:
    """Deal the sentences out, rarest sense first, each to the split that is owed the most."""
    sizes = Counter(key for strata in texts.values() for key in strata)
    ranks = {key: rank for rank, key in enumerate(sorted(sizes, key=lambda key: (sizes[key], key)))}
    owed: dict[SenseName, dict[str, int]] = defaultdict(lambda: dict.fromkeys(shares, 0))
    owed_in_all = dict.fromkeys(shares, 0)
    splits = {}
    for number in sorted(
        sorted(texts), key=lambda number: min(map(ranks.__getitem__, texts[number]))
    ):
        accounts = [account for key in texts[number] for account in (owed[key], owed_in_all)]
        for account in accounts:
            for name, share in shares.items():
                account[name] += share
        debts = {name: sum(account[name] for account in accounts) for name in shares}
        splits[number] = max(debts, key=debts.__getitem__)
        for account in accounts:
            account[splits[number]] -= 100
    return splits


def _by_lemma(texts: _Texts, shares: dict[str, int], seed: int) -> Splitter:
    sizes = Counter(key[0] for strata in texts.values() for key in strata)
    owed = {name: share * sizes.total() for name, share in shares.items()}
    families = _families(texts, sizes, most=min(owed.values()) // 200)
    splits: dict[str, str] = {}
    for family in sorted(families, key=lambda family: draw(seed, min(family))):
        # The emptiest split for its size: thus each gets a lemma before any gets a second.
        split = max(owed, key=lambda name: owed[name] / shares[name])
        owed[split] -= 100 * sum(sizes[lemma] for lemma in family)
        splits |= dict.fromkeys(family, split)

    def place(sentence: GoldSentence) -> tuple[str, GoldSentence]:
        lemmas = {key[0] for key in texts.get(_number(sentence, seed), ())}
        if not lemmas:
            return "", sentence
        # A sentence whose lemmas are in several splits follows the one that can least spare it.
        split = splits[min(lemmas, key=lambda lemma: (sizes[lemma], lemma))]
        return split, leave_out_of(
            sentence, lambda item: "" if splits[item.lemma] == split else Reason.SHARED_SENTENCE
        )

    return place


def _families(texts: _Texts, sizes: Counter[str], most: int) -> Sequence[list[str]]:
    """Join lemmas that share sentences, the closest first, into families of up to `most` items."""
    links = Counter(
        (min(strata[0][0], key[0]), max(strata[0][0], key[0]))
        for strata in texts.values()
        for key in strata[1:]
    )
    families = {lemma: [lemma] for lemma in sizes}
    weights = dict(sizes)
    for pair, _count in links.most_common():
        small, large = sorted((families[lemma] for lemma in pair), key=len)
        if small is not large and weights[small[0]] + weights[large[0]] <= most:
            weights[large[0]] += weights[small[0]]
            large += small
            families |= dict.fromkeys(small, large)
    return [family for lemma, family in families.items() if family[0] == lemma]
