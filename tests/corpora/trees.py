"""Dependency trees, written on one line."""

from corpora.formats import conllu


def source(tree):
    """Return CoNLL-U for words written `form/lemma/POS/head/relation[/features]`.

    A word such as `3-4/au` is a contraction's line, and an empty lemma is the form.
    """
    lines, number = [], 0
    for word in tree.split():
        form, lemma, *rest = word.split("/")
        if not rest:
            lines.append("\t".join([form, lemma, *"_" * 8]))
            continue
        pos, head, relation, features = [*rest, "_"][:4]
        number += 1
        columns = [str(number), form, lemma or form, pos, "_", features, head, relation, "_", "_"]
        lines.append("\t".join(columns))
    return "\n".join(lines)


def tokens(tree):
    return conllu.tokens(source(tree))
