from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.arguments import find_arguments
from corpora.formats import Token, read_corpus
from corpora.formats.tokens import sentence_tokens
from tests.corpora.trees import tokens
from tests.data import public_data


def arguments(tree, target):
    words = tokens(tree)
    word = next(word for word in words if word.form == target)
    return find_arguments(words, word.start, word.end)


# Each is a tree, the target's form, and its arguments as function=head.
CASES = {
    "passive": (
        "Il//PRON/3/nsubj:pass est//AUX/3/aux:pass jugé//VERB/0/root "
        "par//ADP/5/case nous//PRON/3/obl:agent",
        "jugé",
        "obj=il nsubj=nous",
    ),
    "pronominal": (
        "Il//PRON/3/nsubj se//PRON/3/expl:pv prononce//VERB/0/root "
        "sur//ADP/5/case tout//PRON/3/obl:arg lundi//NOUN/3/obl:mod",
        "prononce",
        "nsubj=il refl=se obl:sur=tout",
    ),
    "reflexive object": (
        "Il//PRON/3/nsubj se//PRON/3/obj/Person=3|Reflex=Yes juge//VERB/0/root",
        "juge",
        "nsubj=il refl=se",
    ),
    "impersonal": (
        "Il//PRON/3/expl:subj lui//PRON/3/iobj convient//VERB/0/root "
        "d'/de/ADP/5/mark agir//VERB/3/xcomp/VerbForm=Inf",
        "convient",
        "expl=il iobj=lui xcomp:de=agir",
    ),
    "clause": (
        "Juge//VERB/0/root que//SCONJ/4/mark tout//PRON/4/nsubj va/aller/VERB/1/ccomp",
        "Juge",
        "ccomp=aller",
    ),
    "contraction left whole": (
        "Aboutir//VERB/0/root au//ADP/3/case/PronType=Art traité//NOUN/1/obl",
        "Aboutir",
        "obl:à=traité",
    ),
    "fixed preposition, wrong lemma": (
        "Juger//VERB/0/root à//ADP/5/case partir//VERB/2/fixed de//ADP/2/fixed "
        "faits/fait/NOUN/1/obl:mod entre/entrer/ADP/7/case nous//PRON/1/obl:mod",
        "Juger",
        "obl:à partir de=fait obl:entre=nous",
    ),
    "relative": (
        "plan//NOUN/0/root qui//PRON/3/nsubj/PronType=Rel aboutit//VERB/1/acl:relcl",
        "aboutit",
        "nsubj=plan",
    ),
    "participle": (
        "texte//NOUN/0/root traduit//VERB/1/acl/Tense=Past|VerbForm=Part "
        "par//ADP/4/case Luc//PROPN/2/obl:agent",
        "traduit",
        "obj=texte nsubj=Luc",
    ),
    "conjunct of a controlled verb": (
        "Luc//PROPN/2/nsubj veut//VERB/0/root lire//VERB/2/xcomp et//CCONJ/5/cc juger//VERB/3/conj",
        "juger",
        "nsubj=Luc",
    ),
    "object control": (
        "Luc//PROPN/2/nsubj aide//VERB/0/root Léa//PROPN/2/obj à//ADP/5/mark juger//VERB/2/xcomp",
        "juger",
        "nsubj=Léa",
    ),
    "dative control": (
        "Cela//PRON/3/nsubj nous//PRON/3/iobj permet/permettre/VERB/0/root "
        "de//ADP/5/mark juger//VERB/3/xcomp",
        "juger",
        "nsubj=nous",
    ),
    "control by a noun with à": (
        "Luc//PROPN/2/nsubj dit/dire/VERB/0/root à//ADP/4/case Léa//PROPN/2/obl:arg "
        "de//ADP/6/mark juger//VERB/2/xcomp",
        "juger",
        "nsubj=Léa",
    ),
    "a controller left unsaid": (
        "Cela//PRON/2/nsubj permet/permettre/VERB/0/root de//ADP/4/mark juger//VERB/2/xcomp",
        "juger",
        "",
    ),
    "a promise": (
        "Luc//PROPN/3/nsubj nous//PRON/3/iobj promet/promettre/VERB/0/root "
        "de//ADP/5/mark juger//VERB/3/xcomp",
        "juger",
        "nsubj=Luc",
    ),
    "raising": (
        "Luc//PROPN/3/nsubj nous//PRON/3/iobj semble//VERB/0/root juger//VERB/3/xcomp",
        "juger",
        "nsubj=Luc",
    ),
    "delayed infinitive": (
        "Il//PRON/2/expl:subj convient//VERB/0/root de//ADP/4/mark "
        "juger//VERB/2/csubj/VerbForm=Inf",
        "convient",
        "expl=il ccomp=juger",
    ),
    "delayed clause": (
        "Il//PRON/2/expl:subj convient//VERB/0/root que//SCONJ/7/mark tout//PRON/7/nsubj "
        "soit//AUX/7/cop en//ADP/7/case ordre//NOUN/2/csubj",
        "convient",
        "expl=il ccomp=ordre",
    ),
    "repeated subject": (
        "Luc//PROPN/4/nsubj a//AUX/4/aux:tense -t-il//PRON/4/expl:subj agi//VERB/0/root",
        "agi",
        "nsubj=Luc",
    ),
    "impersonal question": (
        "Existe//VERB/0/root -t-il//PRON/1/expl:subj mieux//NOUN/1/nsubj",
        "Existe",
        "expl=t-il nsubj=mieux",
    ),
    "middle": (
        "Cela//PRON/3/nsubj:pass se//PRON/3/expl:pass fait//VERB/0/root",
        "fait",
        "nsubj=cela refl=se",
    ),
    "active after a passive": (
        "Luc//PROPN/3/nsubj:pass est//AUX/3/aux:pass vu//VERB/0/root "
        "et//CCONJ/5/cc part//VERB/3/conj",
        "part",
        "nsubj=Luc",
    ),
    "bullet": ("–//NOUN/2/nsubj Juger//VERB/0/root tout//PRON/2/obj", "Juger", "obj=tout"),
    "noun": (
        "chute//NOUN/0/root de//ADP/3/case Rome//PROPN/1/nmod",
        "chute",
        "obl:de=Rome",
    ),
    "adjective": (
        "père//NOUN/0/root fier//ADJ/1/amod de//ADP/4/case Léa//PROPN/2/obl:arg",
        "fier",
        "nsubj=père obl:de=Léa",
    ),
    "case ending": (
        "Он//PRON/2/nsubj/Case=Nom управляет//VERB/0/root заводом/завод/NOUN/2/obl/Case=Ins",
        "управляет",
        "nsubj=он obl:Ins=завод",
    ),
    "English pipeline": (
        "She//PRON/2/nsubj gave//VERB/0/root up//ADP/2/prt books/book/NOUN/2/dobj "
        "at//ADP/2/prep school//NOUN/5/pobj",
        "gave",
        "nsubj=she prt=up obj=book obl:at=school",
    ),
}


@pytest.mark.parametrize(("tree", "target", "expected"), CASES.values(), ids=CASES)
def test_arguments_are_named_by_function(tree, target, expected):
    found = arguments(tree, target)
    assert " ".join(f"{each.function}={each.head}" for each in found) == expected


def test_a_contraction_gives_its_preposition_and_its_whole_span():
    tree = "Aboutir//VERB/0/root 2-3/au à//ADP/4/case le//DET/4/det traité//NOUN/1/obl:arg"
    [found] = arguments(tree, "Aboutir")
    assert (found.function, found.category, found.spans) == ("obl:à", "noun", ((8, 10), (11, 17)))


def test_a_verb_fused_with_its_pronoun_has_it_as_an_argument():
    [found] = arguments("1-2/Dilo di/decir/VERB/0/root lo//PRON/1/obj", "di")
    assert (found.function, found.head) == ("obj", "lo")


@given(st.data())
def test_any_graph_gives_spans_of_its_own_words(data):
    size = data.draw(st.integers(1, 6))
    heads = st.none() | st.integers(0, size - 1)
    relations = st.sampled_from(
        ["conj", "xcomp", "nsubj", "obl", "case", "fixed", "prep", "pobj", "acl:relcl", "amod"]
    )
    words = [
        Token("a", n, n + 1, head=data.draw(heads), relation=data.draw(relations))
        for n in range(size)
    ]
    spans = {span for found in find_arguments(words, 0, 1) for span in found.spans}
    assert spans <= {(word.start, word.end) for word in words}


def test_in_a_treebank_aboutir_mostly_takes_a():
    functions, total = Counter(), 0
    for sentence in read_corpus(public_data("sequoia/fr_sequoia-ud-train.conllu")):
        for verb in (each for each in sentence.occurrences if each.lemma == "aboutir"):
            found = find_arguments(sentence_tokens(sentence), verb.start, verb.end)
            functions.update({argument.function for argument in found})
            total += 1
    assert functions["obl:à"] > total / 2
    assert "obj" not in functions
