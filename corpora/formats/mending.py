"""Make CoNLL-U of its dialects, and of what editing by hand leaves."""

from collections import Counter

from core.translation import gettext as _

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_UPOS, _HEAD, _DEPREL, _DEPS, _MISC = map(COLUMNS.index, ("UPOS", *COLUMNS[6:]))
# CoNLL-2009 has more, in another order.
_MOST_COLUMNS = 13
_DECLARATION = "# global.columns"


def mended(source: str, notes: Counter[str]) -> str:
    """Return a sentence with ten trimmed columns and one head a word, where that loses nothing."""
    told: dict[str, int] = {}
    lines = [_mended_line(line, told) for line in source.split("\n")]
    notes.update(told)
    return "\n".join(lines)


def _mended_line(line: str, told: dict[str, int]) -> str:
    usual = f"{_DECLARATION} = {' '.join(COLUMNS)}"
    if line.lstrip().startswith("#"):
        return usual if line.startswith(usual) else line.lstrip()
    row = [cell.strip() or cell for cell in line.split("\t")]
    while len(row) > len(COLUMNS) and not row[-1].strip():
        row.pop()
    # A stray tab would have pushed a word into the column of the tags.
    if len(COLUMNS) < len(row) <= _MOST_COLUMNS and row[_UPOS] == row[_UPOS].upper():
        told[_("Sentences whose columns after the tenth were moved into MISC")] = 1
        row[_MISC:] = [_misc(row)]
    if len(row) == len(COLUMNS) and "|" in row[_HEAD] and _keep_one_head(row):
        told[_("Sentences with several heads for a word, which were moved into DEPS")] = 1
    return "\t".join(row)


def _misc(row: list[str]) -> str:
    extras = enumerate(row[len(COLUMNS) :], len(COLUMNS) + 1)
    named = (f"Column{number}={cell}" for number, cell in extras if cell not in ("", "_"))
    return "|".join(part for part in (row[_MISC], *named) if part not in ("", "_")) or "_"


def _keep_one_head(row: list[str]) -> bool:
    """Deep Sequoia lists a word's surface head among its deep ones, which it marks `D:`."""
    heads, relations = row[_HEAD].split("|"), row[_DEPREL].split("|")
    if len(heads) != len(relations) or not all(map(str.isdecimal, heads)):
        return False
    arcs = list(zip(heads, relations, strict=True))
    row[_HEAD], row[_DEPREL] = min(arcs, key=lambda arc: arc[1].startswith(("D:", "I:")))
    row[_DEPS] = "|".join(map(":".join, arcs))
    return True
