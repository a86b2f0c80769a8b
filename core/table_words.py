"""The lemma and the part of speech of a table's row."""

import re
from collections.abc import Collection, Iterable, Iterator

from core.headers import Layout, missing_columns
from core.lemmas import Word
from core.pos import UD_TAGS, written_pos
from core.tables import Row
from core.text import normalise_lemma
from core.translation import gettext as _

# As PhiTag and DWUG write them: `fire.v`, `plane_nn`.
_WITH_POS = re.compile(r"(.+)(?:\.([nvajr]|noun|verb|adj|adv)|_(nn|vb|jj))")


def split_pos(lemma: str) -> Word:
    """Part a lemma from the part of speech that ends it, if one does."""
    match = _WITH_POS.fullmatch(lemma)
    return Word(match[1], written_pos(match[2] or match[3]) or "") if match else Word(lemma, "")


def only_pos(wanted: Collection[str] | None) -> str:
    """A part of speech that is asked for alone is that of a table that names none."""
    return next(iter(wanted)) if wanted and len(wanted) == 1 else ""


def having_pos(rows: Iterable[Row], default: str, exempt: Collection[Layout] = ()) -> Iterator[Row]:
    """Refuse once, and not row by row, a table that tells no part of speech."""
    for row in rows:
        is_told = default or row.has("pos") or split_pos(row["lemma"]).pos
        if row["lemma"] and not is_told and row.layout not in exempt:
            raise missing_columns(row.file, [*row.layout.required, "pos"], ["pos"])
        yield row


def row_word(row: Row, default_pos: str) -> Word:
    row.require("lemma")
    lemma = normalise_lemma(row["lemma"])
    spelt = split_pos(lemma)
    if not row.has("pos") and spelt.pos:
        return spelt
    if row.has("pos"):
        row.require("pos")
    pos = written_pos(row["pos"] or default_pos)
    if pos is None:
        cause = _("“%(pos)s” is not a part of speech; use one of %(tags)s")
        raise row.fault(cause % {"pos": row["pos"][:40], "tags": ", ".join(UD_TAGS)})
    return spelt if spelt.pos == pos else Word(lemma, pos)
