"""Sharing a sample among strata, such as the genres of a corpus."""

from collections import Counter
from collections.abc import Hashable, Sequence
from random import Random

EQUAL, PROPORTIONAL = SHARES = ("equal", "proportional")


def stratified_order(
    offered: Sequence[Hashable], held: Sequence[Hashable], size: int, shares: str, chance: Random
) -> list[int]:
    """Order the candidates' indexes so that the first ones bring a sample up to `size`.

    `offered` has the stratum of each candidate, and `held` that of each one already taken. The
    stratum furthest below its share is served next, so what one lacks falls to the others.
    """
    sizes = Counter([*held, *offered])
    strata = chance.sample(sorted(sizes, key=str), len(sizes))
    lot = {stratum: rank for rank, stratum in enumerate(strata)}
    surplus = Counter(held)
    if shares == PROPORTIONAL and sizes:
        surplus.subtract(_quotas({stratum: sizes[stratum] for stratum in strata}, size, chance))
    turns = []
    for index, stratum in enumerate(offered):
        turns.append((surplus[stratum], lot[stratum], index))
        surplus[stratum] += 1
    return [index for _surplus, _lot, index in sorted(turns)]


def _quotas(sizes: dict[Hashable, int], size: int, chance: Random) -> dict[Hashable, int]:
    """Round each share up or down from a random start, so that small strata get their chance."""
    total = sum(sizes.values())
    quotas, carried = {}, chance.randrange(total)
    for stratum, count in sizes.items():
        quotas[stratum], carried = divmod(carried + count * min(size, total), total)
    return quotas
