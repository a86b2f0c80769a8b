"""Finding an inventory's expressions in parsed sentences."""

# ruff: noqa: E501

from collections import Counter

import pytest

from annotation.campaigns.sampling import Sampling, draw_sample
from core.lemmas import Word
from core.progress import ignore_progress
from corpora.expressions import Finder
from corpora.formats import conllu, cupt
from corpora.models import Corpus, Occurrence
from tests.builders import command, make_inventory
from tests.data import public_data

PUT = """Il il PRON 2 nsubj; met mettre VERB 0 root; tout tout PRON 2 obj; en en ADP 5 case;
    place place NOUN 2 obl"""
GIVE = "He he PRON 2 nsubj; gave give VERB 0 root; it it PRON 2 obj; up up ADP 2 compound:prt"


def source(words):
    rows, number = [], 0
    for word in words.split(";"):
        form, *rest = word.split()
        if not rest:
            rows.append(f"{number + 1}-{number + 2}\t{form}" + "\t_" * 8)
            continue
        lemma, pos, head, relation, features = [*rest, "_"][:5]
        number += 1
        rows.append(f"{number}\t{form}\t{lemma}\t{pos}\t_\t{features}\t{head}\t{relation}\t_\t_")
    return "\n".join(rows)


def found(words, *lemmas, pos="VERB"):
    (sentence,) = conllu.read_sources(iter([(1, source(words))]), "a", (), {}, "fr")
    tokens = conllu.tokens(sentence.source, sentence.text)
    matches = Finder([Word(lemma, pos) for lemma in lemmas], "fr").find(sentence.text, tokens)
    return [" ".join(tokens[n].form for n in match.tokens) for match in matches]


@pytest.mark.parametrize(
    ("words", "lemma", "expected"),
    [
        (PUT, "mettre en place", ["met en place"]),
        (PUT, "Mettre_en_place", ["met en place"]),
        (PUT, "mettre place", []),
        (PUT.replace("NOUN 2 obl", "NOUN 3 nmod"), "mettre en place", []),
        ("on on ADP 2 mark; taking take VERB 0 root", "take on", []),
        ("did do AUX 3 aux; it it PRON 3 nsubj; work work VERB 0 root", "do work", []),
        ("temps temps NOUN 2 nsubj; prend prendre VERB 0 root", "prendre temps", []),
        ("décision décision NOUN 2 nsubj:pass; prise prendre VERB 0 root", "prendre décision", ["décision prise"]),
        ("mise mise NOUN 0 root; en en ADP 3 case; place place NOUN 1 nmod", "mise en place", []),
        ("prend prendre VERB 0 root; l' le DET 3 det; air air NOUN 1 obj", "prendre l’air", ["prend l' air"]),
        ("mis mettre VERB 0 root; ça ça PRON 1 obj; au; à à ADP 5 case; le le DET 5 det; point point NOUN 1 obl", "mettre au point", ["mis à le point"]),
        ("me moi PRON 2 expl Reflex=Yes; rends rendre VERB 0 root; compte compte NOUN 2 obj", "se rendre compte", ["me rends compte"]),
        ("se soi PRON 2 expl; rend rendre VERB 0 root", "se rendre", []),
        ("fait faire VERB 0 root; pause pause NOUN 1 obj; et et CCONJ 4 cc; sieste sieste NOUN 2 conj", "faire sieste", ["fait sieste"]),
    ],
)  # fmt: skip
def test_words_must_hang_together(words, lemma, expected):
    assert found(words, lemma) == expected


def test_without_a_parse_words_must_stand_side_by_side():
    words = "pommes pomme NOUN _ _; {}de de ADP _ _; terre terre NOUN _ _"
    assert found(words.format(""), "pomme de terre", pos="NOUN") == ["pommes de terre"]
    assert not found(words.format("et et CCONJ _ _; "), "pomme de terre", pos="NOUN")


@pytest.mark.django_db
def test_sampling_finds_each_once_and_only_for_an_inventory_that_lists_it(tmp_path):
    (tmp_path / "a.conllu").write_text(f"{source(PUT)}\n\n{source(GIVE)}\n")
    command("import_corpus", tmp_path / "a.conllu", "--name", "texts")

    def draw(*lemmas):
        inventory = make_inventory(dict.fromkeys(lemmas, 2), " ".join(lemmas))
        sample = draw_sample(inventory, [Corpus.named("texts")], Sampling())
        ids = [pick.occurrence_id for lemma in sample.lemmas for pick in lemma.picks]
        rows = Occurrence.objects.filter(pk__in=ids).order_by("sentence", "pk")
        return [[o.sentence.text[a:b] for a, b in o.spans] for o in rows], sample.not_in_inventory

    both = [["met", "en place"], ["gave", "up"]]
    assert draw("mettre en place", "give up", "give") == (both, ["mettre"])
    assert draw("mettre_en_place", "give_up") == (both, ["mettre"])
    assert draw("mettre", "give") == ([["met"], ["gave"]], [])


def test_parsemes_expressions_are_found_again():
    marked = cupt.read_marked(public_data("parseme/en-train.cupt"), Counter(), ignore_progress)
    sentences = [each.sentence for each in marked]
    gold = {(s.line, o.words): Word(o.lemma, o.pos) for s in sentences for o in s.occurrences}
    finder = Finder(gold.values(), "en")
    finds = [
        (each.line, match.tokens)
        for each in sentences
        for match in finder.find(each.text, conllu.tokens(each.source, each.text))
    ]
    right = len(gold.keys() & finds)
    assert len(gold) == 331
    assert right >= 0.9 * len(gold)
    assert right >= 0.65 * len(finds)
