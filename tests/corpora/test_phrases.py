import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import PolysemeError
from corpora.phrases import Phrase


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        ("été", "ÉTÉ, étés, ete, société", ["ÉTÉ"]),
        ("a", "à a\u0300 a", ["a"]),
        ("L’eau", "l'eau, l' eau, l’eau", ["l'eau", "l' eau", "l’eau"]),
        ("« coup de coeur »", "Coup\u00a0de cœur", ["Coup\u00a0de cœur"]),
        ("*tir* à", "aboutira à, tir à", ["aboutira à", "tir à"]),
        ("(a+b)", "ab (a+b)", ["(a+b)"]),
        ("猫", "我的猫很好", ["猫"]),
        ("дом", "Дом, дома", ["Дом"]),
        ("कर", "करें कर", ["कर"]),
    ],
)
def test_whole_words_are_found_however_they_are_written(typed, text, found):
    assert Phrase(typed).pattern.findall(text) == found


@given(st.lists(st.text("aoeéÉœ-.%_\\(1", min_size=1), min_size=1), st.sampled_from(["NFC", "NFD"]))
def test_words_find_themselves_and_pass_the_sieve(words, form):
    phrase = Phrase(" ".join(words))
    text = unicodedata.normalize(form, f"Voici {' '.join(words)} là")
    assert phrase.pattern.search(text)
    assert all(clue.lower() in text.lower() for _lookup, clue in phrase.may_be_in("t").children)


@pytest.mark.parametrize("typed", ["* *", '""', "a*b*c*d*"])
def test_a_search_needs_letters_and_few_stars(typed):
    with pytest.raises(PolysemeError, match="3 stars"):
        Phrase(typed)
