"""Tables of figures, for a terminal."""

from collections.abc import Sequence

from annotation.agreement import Statistic


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]


def estimate_text(statistic: Statistic) -> str:
    value, low, high = statistic["value"], statistic["low"], statistic["high"]
    return "-" if value is None else f"{value:z.3f} [{low:z.2f}, {high:z.2f}]"
