"""A word goes from its lines to an inventory, through the pages."""

import pytest

from annotation.campaigns.sampling import Sampling, draw_sample
from annotation.lab.sorting import lines
from annotation.lab.sorting.board import Board
from annotation.lab.sorting.steps import state_of
from annotation.models import Sorting
from annotation.suggestions.dossiers import Mention, entry_dossier, usages
from annotation.suggestions.sources import Source
from core import limits
from senses.models import Inventory
from senses.wsd import RECIPES, rank
from tests.annotation.lab.sorting.porter import porter_corpus
from tests.annotation.suggestions.fakes import fake_encoder  # noqa: F401
from tests.builders import run_jobs
from tests.tabs import Tab, browser_of

ADD, MOVE = "Add a sense for these sentences", "Move the lines"
MAKE = "Make an inventory of the ticked words"
STALE = "Nothing has been done"
pytestmark = pytest.mark.usefixtures("fake_encoder")


@pytest.fixture
def corpus(db):
    return porter_corpus()


@pytest.fixture
def words(corpus, root):
    return Tab(browser_of(root), "/new-senses/")


@pytest.fixture
def page(words):
    return words.press("Draw the lines", lemma="se porter")


def again(tab):
    return Tab(tab.client, tab.address)


def porter():
    return Sorting.objects.get(lemma="porter")


def senses():
    state = state_of(porter())
    return [(sense.number, sense.gloss, state.lines_of(sense.key)) for sense in state.senses]


def key(number):
    return state_of(porter()).senses[number - 1].key


def test_the_model_proposes_groups_then_sorts_the_rest_and_never_moves_a_placed_line(page):
    run_jobs()
    groups = sorted(sorted(pile.lines) for pile in Board(porter()).groups)
    assert groups == [[*range(first, first + 8)] for first in (0, 8, 16)]
    assert "porter sur · 8" in again(page).text

    page = page.press(ADD, line=[0, 1], gloss="Vêtir.").press(MOVE, line=[2], place="aside")
    board = Board(porter())
    assert sorted(board.senses[0].suggested.lines) == [3, 4, 5, 6, 7]
    assert (len(board.groups), board.aside.lines) == (2, [2])

    page = page.press(MOVE, line=[8, 9], place=key(1))
    board = Board(porter())
    assert sorted(board.senses[0].placed.lines) == [0, 1, 8, 9]
    assert sorted(sorted(part.lines) for part in board.parts(key(1))) == [[0, 1], [8, 9]]


def test_with_no_worker_every_change_can_be_made_undone_and_redone(page):
    assert "No worker is running" in page.text
    assert len(page.values("//input[@name='line']")) == 24
    history = [senses()]
    for button, typed in [
        (ADD, {"line": [0, 1, 8], "gloss": "Un."}),
        (ADD, {"line": [16], "gloss": "Trois."}),
        (ADD, {"line": [8], "gloss": "Deux."}),
        ("Save", {"gloss": "Premier.", "number": "3"}),
        ("Merge", {}),
        ("Remove the sense", {}),
    ]:
        page = page.press(button, **typed)
        history.append(senses())
    assert history[3:] == [
        [("1", "Un.", [0, 1]), ("2", "Deux.", [8]), ("3", "Trois.", [16])],
        [("1", "Trois.", [16]), ("2", "Deux.", [8]), ("3", "Premier.", [0, 1])],
        [("1", "Trois. Deux.", [8, 16]), ("2", "Premier.", [0, 1])],
        [("1", "Premier.", [0, 1])],
    ]
    for earlier in history[-2::-1]:
        page = page.press("Undo")
        assert senses() == earlier
    assert "no such step" in page.press("Undo").text
    page = again(page).press("Redo")
    assert senses() == history[1]
    page = page.press(MOVE, line=[8], place="")
    assert senses() == [("1", "Un.", [0, 1])]
    assert page.page.xpath("//button[@value='redo']/@disabled")


def test_old_steps_are_forgotten(page, monkeypatch):
    monkeypatch.setattr(limits, "UNDONE_STEPS", 2)
    for line in range(4):
        page = page.press(MOVE, line=[line], place="aside")
    page.press("Undo").press("Undo").press("Undo")
    assert list(state_of(porter()).places) == [0, 1]


def test_a_second_click_does_it_once_and_a_stale_page_keeps_its_ticks_and_text(page):
    stale = again(page)
    for _ in range(2):
        page.press(ADD, line=[0], gloss="Un.")
    refused = stale.press(ADD, line=[8, 9], gloss="<b>Deux.")
    assert (STALE in refused.text, senses()) == (True, [("1", "Un.", [0])])
    ticked = refused.values("//input[@name='line'][@checked]")
    refused.press(ADD, line=ticked)
    assert senses() == [("1", "Un.", [0]), ("2", "<b>Deux.", [8, 9])]
    for button in "Undo", "Delete":
        assert STALE in refused.press(button).text
    stale = again(page)
    again(page).press("Remove the sense")
    assert stale.press("Save", gloss="Mieux.").values("//*[@id='gloss-new']") == ["Mieux."]


def test_mistakes_are_named_and_change_nothing(words, page):
    assert "has no VERB whose lemma is “voler”" in words.press("Draw the lines", lemma="voler").text
    for said, button, typed in [
        ("Tick some lines first", ADD, {"gloss": "Un."}),
        ("needs a gloss", ADD, {"line": [1], "gloss": " "}),
        ("99 is not one", ADD, {"line": [99], "gloss": "Un."}),
        ("not one of this lemma's senses", MOVE, {"line": [1], "place": "gone"}),
        ("there already", MOVE, {"line": [1], "place": ""}),
        ("not understood", MOVE, {"version": "x"}),
        ("no other sentence", "Draw more lines", {}),
    ]:
        assert said in page.press(button, **typed).text
    assert porter().version == 0
    assert "had been started" in again(words).press("Draw the lines", lemma="porter").text


def test_more_lines_come_once_after_the_first_and_outlive_the_corpus(words, corpus, monkeypatch):
    monkeypatch.setattr(lines, "LINES_A_DRAW", 10)
    page = words.press("Draw the lines", lemma="porter").press(ADD, line=[3], gloss="Un.")
    run_jobs()
    first, other_tab = porter().lines, again(page)
    for tab in page, other_tab:
        tab.press("Draw more lines")
    assert porter().lines[:10] == first
    assert len({line["text"] for line in porter().lines}) == len(porter().lines) == 20
    assert sorted(Board(porter()).unread.lines) == [*range(10, 20)]
    corpus.discard()
    assert len(again(page).values("//input[@name='line']")) == 20


def test_words_make_one_inventory_whose_examples_give_no_item_away(words, page, corpus):
    page = page.press(ADD, line=[0, 1], gloss="Vêtir.").press(ADD, line=[8], gloss="Concerner.")
    again(words).press("Draw the lines", lemma="tenir").press(ADD, line=[0], gloss="Résister.")
    run_jobs()
    stale, ticked = again(words), list(Sorting.objects.values_list("pk", flat=True))
    page.press(MOVE, line=[9], place=key(2))
    refused = stale.press(MAKE, name="mine", word=ticked)
    assert STALE in refused.text
    assert "“mine” is ready" in refused.press(MAKE).text

    inventory = Inventory.objects.get()
    assert (inventory.language, inventory.entries.count()) == ("fr", 2)
    dossier = entry_dossier(inventory, "porter", "VERB")
    targets = [line.target for line in lines.lines_of(porter())]
    placed = {(targets[n], key(sense)) for n, sense in [(0, 1), (1, 1), (8, 2), (9, 2)]}
    assert {(each.target, each.sense) for each in dossier.examples} == placed

    sizes = [draw_sample(inventory, [corpus], Sampling(drop_examples=x)).items for x in (0, 1)]
    assert sizes == [24, 20]
    vectors = Source("fake").writer().vectors(dossier.targets())
    query = usages([Mention(targets[0])], vectors)
    [ranking] = rank(RECIPES["mfs"].learn([]), dossier.encoded(vectors), query)
    assert ranking.senses == [(key(2), 2 / 3), (key(1), 1 / 3)]


def test_a_word_cannot_go_in_twice(words, page):
    page.press(ADD, line=[0], gloss="Un.")
    other = porter_corpus("other")
    again(words).press("Draw the lines", lemma="porter", corpus=other.pk).press(
        ADD, line=[0], gloss="Un."
    )
    ticked = list(Sorting.objects.values_list("pk", flat=True))
    assert "ticked twice" in again(words).press(MAKE, name="mine", word=ticked).text
    assert not Inventory.objects.exists()
