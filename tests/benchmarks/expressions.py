"""How well sampling finds expressions, and what it costs with a wordnet's.

The inventory is the expressions that PARSEME's English file marks, as their lemmas in the
sentence's order. An occurrence is right if it has exactly the tokens of a marked one.
"""

import time
from collections import Counter
from pathlib import Path

from core.lemmas import Word
from core.progress import ignore_progress
from corpora.expressions import Finder
from corpora.formats import conllu, cupt, read_corpus
from tests.data import DATA

_WORDNET = Path("/usr/share/wordnet")


def _found(words, language, parsed):
    started = time.process_time()
    finder = Finder(words, language)
    built = time.process_time()
    found = [
        (place, match.tokens)
        for place, (text, tokens) in enumerate(parsed)
        for match in finder.find(text, tokens)
    ]
    print(
        f"{len(finder.expressions):,} expressions: {len(found):,} occurrences in {len(parsed):,} "
        f"sentences; {built - started:.2f} s of CPU to index, {time.process_time() - built:.2f} s "
        "to search"
    )
    return found


def _parsed(sentences):
    return [(each.text, conllu.tokens(each.source, each.text)) for each in sentences]


def main():
    marked = cupt.read_marked(DATA / "parseme" / "en-train.cupt", Counter(), ignore_progress)
    sentences = [each.sentence for each in marked]
    targets = [(place, o) for place, each in enumerate(sentences) for o in each.occurrences]
    gold = {(place, o.words or (o.token,)) for place, o in targets}
    parsed = _parsed(sentences)
    found = _found({Word(o.lemma, o.pos) for _place, o in targets}, "en", parsed)
    right = len(gold.intersection(found))
    recall, precision = right / len(gold), right / len(found)
    print(f"{right} of {len(gold)}: recall {recall:.1%}, precision {precision:.1%}")
    if _WORDNET.is_dir():
        files = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
        lines = ((x, pos) for name, pos in files.items() for x in _lines(f"index.{name}"))
        _found([Word(line.partition(" ")[0], pos) for line, pos in lines], "en", parsed)
    french = [each for file in sorted(DATA.glob("sequoia/*.conllu")) for each in read_corpus(file)]
    _found([Word("mettre en place", "VERB")], "fr", _parsed(french))


def _lines(name):
    return (_WORDNET / name).read_text().splitlines()


if __name__ == "__main__":
    main()
