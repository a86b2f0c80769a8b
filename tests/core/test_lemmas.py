import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import PolysemeError
from core.languages import checked_language
from core.lemmas import LemmaIndex, base_lemma, lemma_key
from core.text import fold


def found(lemma, among, language="", pos="VERB", particle=""):
    word = LemmaIndex([(each, pos) for each in among], language).find(lemma, pos, particle)
    return word and word.lemma


@pytest.mark.parametrize(
    ("language", "written", "listed"),
    [
        ("", "Geler", "geler"),
        ("", "prendre_part", "prendre part"),
        ("", "entr’ouvrir", "entr'ouvrir"),
        ("", "se prononcer", "prononcer"),
        ("fr", "S’en_aller", "aller"),
        ("fr-CA", "prononcer (se)", "prononcer"),
        ("de", "erinnern", "sich erinnern"),
        ("de", "statt#finden", "stattfinden"),
        ("nl", "op_bellen", "opbellen"),
        ("es", "quejar", "quejarse"),
    ],
)
def test_two_spellings_are_one_lemma_either_way(language, written, listed):
    assert found(written, [listed, "autre"], language) == listed
    assert found(listed, [written, "autre"], language) == written


@pytest.mark.parametrize(
    ("language", "written", "listed"),
    [
        ("fr", "manoeuvrer", "manœuvrer"),
        ("fr", "pêcher", "pécher"),
        ("fr", "se rendre compte", "rendre"),
        ("de", "maßen", "massen"),
        ("nb", "se ut", "ut"),
        ("fr", "sich erinnern", "erinnern"),
        ("en", "set up", "setup"),
    ],
)
def test_other_words_and_other_languages_rules_stay_apart(language, written, listed):
    assert found(written, [listed], language) is None


def test_the_very_spelling_wins_and_a_doubt_is_left_to_the_user():
    index = LemmaIndex([("État", "NOUN"), ("état", "NOUN"), ("étal", "NOUN")])
    assert [index.find(lemma, "NOUN").lemma for lemma in ("État", "état")] == ["État", "état"]
    assert index.find("ÉTAT", "NOUN") is None
    assert [word.lemma for word in index.alike("etat", "NOUN")] == ["État", "état"]


@pytest.mark.parametrize(
    ("language", "verb", "particle", "among", "expected"),
    [
        ("de", "finden", "statt", ["finden", "stattfinden"], "stattfinden"),
        ("de", "finden", "statt", ["finden"], None),
        ("", "finden", "statt", ["finden", "stattfinden"], "stattfinden"),
        ("en", "set", "up", ["set", "upset", "set_up"], "set_up"),
        ("en", "set", "up", ["set", "upset"], "set"),
        ("", "set", "up", ["set", "upset", "set up"], "set up"),
    ],
)
def test_a_particle_joins_its_verb_as_the_language_does(language, verb, particle, among, expected):
    assert found(verb, among, language, particle=particle) == expected


def test_only_a_french_verb_is_offered_without_its_pronoun():
    cases = [("VERB", "fr"), ("VERB", "français"), ("VERB", "nb"), ("NOUN", "fr")]
    assert [base_lemma("se ut", *case) for case in cases] == ["ut", "ut", "se ut", "se ut"]


@given(st.text("abéÉœ -'", min_size=1), st.sampled_from(["", "fr", "de", "en"]))
def test_case_underscores_and_apostrophes_never_change_a_key(lemma, language):
    retyped = lemma.upper().replace(" ", "_").replace("'", "’")
    assert lemma_key(retyped, "VERB", language) == lemma_key(lemma, "VERB", language)


def test_a_search_needs_no_ligature():
    assert fold("NŒUD_gordien") == "noeud gordien"
    assert LemmaIndex([("œuvrer", "VERB")]).alike("oeuvrer", "VERB") == [("œuvrer", "VERB")]


def test_a_language_is_read_as_people_type_it():
    assert set(map(checked_language, ["FR", "fr_FR", " fra", "Français"])) == {"fr"}
    with pytest.raises(PolysemeError, match="not a language code"):
        checked_language("klingon")
