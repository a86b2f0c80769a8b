import pytest

from core.errors import PolysemeError
from senses import editing
from senses.editing import ListedSense, Wording
from senses.formats.records import ExampleRecord

SENSES = [
    ListedSense("one", "1", "Un.", tags=("rare", "vieilli"), examples=(ExampleRecord("A."),)),
    ListedSense("one-a", "1a", "Un a.", parent="one"),
    ListedSense("two", "2", "Deux.", tags=("rare",), examples=(ExampleRecord("B."),)),
    ListedSense("ten", "10", "Dix."),
    ListedSense("other", "1", "Autre.", entry=1),
]


def outline(senses):
    return " ".join(f"{sense.number}:{sense.key}" for sense in senses)


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("11", "1:one 1a:one-a 10:ten 11:two 1:other"),
        ("9", "1:one 1a:one-a 9:two 10:ten 1:other"),
        ("10", "1:one 1a:one-a 2:ten 10:two 1:other"),
    ],
)
def test_a_renumbered_sense_takes_its_place_within_its_entry(number, expected):
    assert outline(editing.reworded(SENSES, "two", Wording("Deux.", number))) == expected


def test_a_new_sense_takes_the_next_number_of_its_entry():
    assert outline(editing.added(SENSES, "new", Wording("Neuf."), 0)).endswith("11:new 1:other")
    assert outline(editing.added(SENSES, "new", Wording("Neuf."), 1)).endswith("1:other 2:new")


def test_merged_glosses_that_are_not_sentences_stay_apart():
    senses = [ListedSense("a", "1", "Soutenir"), ListedSense("b", "2", "Transporter")]
    assert editing.merged(senses, ["a", "b"], "new")[0].gloss == "Soutenir / Transporter"


def test_a_merged_sense_has_every_example_and_adopts_the_sub_senses():
    whole, child, *_ = editing.merged(SENSES, ["two", "one"], "new")

    assert (whole.number, whole.gloss, whole.tags) == ("1", "Un. Deux.", ("rare",))
    assert [example.text for example in whole.examples] == ["A.", "B."]
    assert child.parent == "new"
    assert editing.merged(SENSES, ["one", "one-a"], "new")[0].parent == ""


def test_the_parts_of_a_split_avoid_the_numbers_of_sub_senses():
    senses = editing.split(SENSES, "one", {"x": ("X.", ()), "y": ("Y.", ())})

    assert outline(senses).startswith("1b:x 1c:y 1a:one-a")
    assert not any(sense.parent for sense in senses)


@pytest.mark.parametrize(
    ("model", "expected"),
    [("__ws_1a_faire_face__verb__2", "__ws_r2_faire_face__verb__2"), ("12", "faire_face.r2")],
)
def test_a_fresh_key_has_the_form_of_its_neighbours(model, expected):
    assert next(editing.fresh_keys("faire face", model, "r", lambda key: "r1" in key)) == expected


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda: editing.added(SENSES, "new", Wording(" "), 0), "needs a gloss"),
        (lambda: editing.added(SENSES, "new", Wording("Neuf.", "2"), 0), "has the number 2"),
        (lambda: editing.reworded(SENSES, "ten", Wording("Dix.")), "Nothing differs"),
        (lambda: editing.merged(SENSES, ["one", "one"], "new"), "two senses or more"),
        (lambda: editing.split(SENSES, "ten", {"x": ("X.", ()), "y": ("X.", ())}), "of its own"),
        (lambda: editing.retired(SENSES[:1], "one"), "at least one sense"),
        (lambda: editing.retired(SENSES, "none"), "not one of"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(edit, cause):
    with pytest.raises(PolysemeError, match=cause):
        edit()
