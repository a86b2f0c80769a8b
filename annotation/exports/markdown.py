"""Pieces of Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$]|^[#+=-]")


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def paragraphs(text: str) -> str:
    """Escape text, and keep its lines. Two spaces at the end of one make a line break."""
    blocks = re.split(r"\n\s*\n", "\n".join(text.strip().splitlines()))
    return "\n\n".join("  \n".join(map(escape, block.split("\n"))) for block in blocks)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([_cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else escape(str(value))
