from dataclasses import replace

import numpy as np
import pytest

from senses.wsd import Classifier, Lemma, Marks, Target, Usage, rank
from senses.wsd.frames import Frame, frame_of, named_prepositions
from senses.wsd.targets import description_targets, passage_targets
from tests.senses.wsd.synthetic import SIZE, make_lemmas

CLASSIFIER = Classifier.learn([replace(lemma, labels=()) for lemma in make_lemmas(3)])
ONE, OTHER = np.random.default_rng(0).standard_normal((2, SIZE), dtype=np.float32)
# Its glosses tell nothing, so that any other cue decides.
EVEN = Lemma("rendre", "ab", {"a": ONE, "b": ONE}, pos="VERB")


def target(marked):
    return Target(
        marked.replace("[", "").replace("]", ""), marked.index("["), marked.index("]") - 1
    )


def chance_of_b(lemma, text="Il [rend] tout.", vector=ONE, classifier=CLASSIFIER):
    [ranking] = rank(classifier, lemma, [Usage(target(text), vector, -1)])
    return dict(ranking.senses)["b"]


@pytest.mark.parametrize(
    ("text", "reflexive", "preposition"),
    [
        ("Elle ne s’y est pas [rendue] à pied.", True, "à"),
        ("Nous nous [rendons] toujours aux urnes.", True, "à"),
        ("Il nous [rend] des comptes.", False, ""),
        ("S'il [rend], de toute façon…", False, ""),
        ("Il se tait, [rend] le livre.", False, ""),
        ("Das Gewebe [zersetzt] sich im Wasser.", True, ""),
        ("She [found] herself in it.", True, ""),
        ("They [give] up.", False, "up"),
    ],
)
def test_a_frame_is_read_from_the_words_round_the_verb(text, reflexive, preposition):
    assert frame_of(target(text)) == Frame(reflexive, preposition)


def test_an_entry_names_a_preposition_and_does_not_merely_use_it():
    assert named_prepositions(["(Avec à ou de) Tenir.", "followed by `to')"]) == {"à", "de", "to"}
    assert not named_prepositions(["Laver avec de l’eau."])


def test_a_gloss_stands_in_for_a_sense_without_an_example():
    lemma = replace(EVEN, glosses={"a": ONE, "b": OTHER})
    assert chance_of_b(lemma, vector=ONE) < 0.1 < 0.9 < chance_of_b(lemma, vector=OTHER)


@pytest.mark.parametrize(
    "marks", [Marks(pronominal=True), Marks(prepositions=frozenset("à"))], ids=["se", "à"]
)
def test_a_construction_speaks_for_its_sense_and_its_absence_against(marks):
    lemma = replace(EVEN, marks={"b": marks})
    assert chance_of_b(lemma) < 0.3 < 0.7 < chance_of_b(lemma, "Il se [rend] à Lyon.")


def test_the_order_counts_only_where_it_is_stated_and_an_old_sense_is_less_likely():
    assert chance_of_b(EVEN) == pytest.approx(1 / 2)
    assert chance_of_b(replace(EVEN, by_frequency=True)) == pytest.approx(1 / 3)
    assert chance_of_b(replace(EVEN, marks={"b": Marks(frozenset({"vieilli"}))})) < 0.3


@pytest.mark.parametrize("hint", ["order", "tag"])
def test_decisions_teach_the_worth_of_an_order_and_of_a_tag(hint):
    def taught(number, lemma):
        right = "b" if hint == "order" else "ab"[number % 2]
        marks = {right: Marks(frozenset({"courant"}))} if hint == "tag" else {}
        labels = [replace(usage, sense=right) for usage in lemma.labels]
        return replace(EVEN, name=lemma.name, labels=labels, marks=marks)

    learned = Classifier.learn([taught(*pair) for pair in enumerate(make_lemmas(6, 8))])
    lemma = replace(EVEN, marks={"b": Marks(frozenset({"courant"}))})
    assert chance_of_b(lemma, classifier=Classifier.from_bytes(learned.to_bytes())) > 0.75


def test_all_that_an_entry_says_is_read():
    word, rest = description_targets("tenir", "Garder.", ["rare"], ["avoir"], ["agir"])
    assert (word.form, rest.form) == ("tenir", "(rare) garder. (avoir, agir)")
    assert [one.form for one in passage_targets(["Il garde.", "Gardez"])] == ["il garde. gardez"]
    assert not passage_targets([])
