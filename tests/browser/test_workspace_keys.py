import pytest
from playwright.sync_api import expect

from senses.models import Sense
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import answer, expect_saved, open_workspace, sentence, stored
from tests.builders import key, make_campaign

_SHIFT = 8


@pytest.fixture
def page(page_for, staffed, ann):
    """`voir`, with 62 senses."""
    staffed(make_campaign(senses={"voir": 62}, per_lemma=8))
    Sense.objects.filter(key=key("voir", 61)).update(gloss="Défaire un nœud.")
    return open_workspace(page_for(ann))


def press_physical(page, typed, code, **details):
    """Press a key of another layout than Playwright's, which is American."""
    session = page.context.new_cdp_session(page)
    for kind in ("keyDown", "keyUp"):
        event = {"type": kind, "key": typed, "code": code, **details}
        session.send("Input.dispatchKeyEvent", event)


def numbers(page, user):
    expect_saved(page)
    senses = {key("voir", number): number for number in range(1, 63)}
    return [senses.get(label, label) for _text, label in stored(user)]


def test_azerty_keys_choose_what_their_caps_say(page, ann):
    press_physical(page, "&", "Digit1")
    press_physical(page, "1", "Digit1", modifiers=_SHIFT)
    press_physical(page, "1", "Numpad1")
    press_physical(page, "-", "Digit6")
    press_physical(page, "a", "KeyQ")
    press_physical(page, "Shift", "ShiftLeft", modifiers=_SHIFT)
    press_physical(page, "2", "Digit2", modifiers=_SHIFT)
    press_physical(page, "?", "KeyM", modifiers=_SHIFT)

    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    assert_accessible(page)
    assert numbers(page, ann) == [1, 1, 1, 6, 12]


def test_sixty_senses_have_keys_and_none_clashes_with_a_shortcut(page, ann):
    caps = page.locator("#senses kbd").all_text_contents()
    shortcuts = page.locator("[data-key]:not(#senses *, dialog *)").evaluate_all(
        "nodes => nodes.flatMap(node => node.dataset.key.split(' '))"
    )
    assert len(set(caps)) == 60
    assert {"S", "U", "M", "?"} <= set(shortcuts)
    assert not {stroke for cap in caps for stroke in cap} & set(shortcuts)

    for number in (10, 11, 20, 32, 60):
        answer(page, *caps[number - 1].lower())
    assert numbers(page, ann) == [10, 11, 20, 32, 60]


def test_the_filter_reaches_any_sense_by_number_or_by_words(page, ann):
    answer(page, "/", "3", "2", "Enter")
    page.keyboard.press("/")
    page.keyboard.type("SÉNS 62")
    expect(page.locator("#senses li:visible")).to_have_count(1)
    page.keyboard.press("Enter")
    answer(page, "/", "ArrowDown", "ArrowDown", "Enter")

    answer(page, "/", "z", "z", "Enter")
    expect(page.get_by_text("No sense matches")).to_be_visible()
    answer(page, "Escape", "4")
    page.keyboard.type("/noeud\n")
    assert numbers(page, ann) == [32, 62, 2, 4, 61]


def test_slips_of_the_hand_label_nothing_unread(page, ann):
    page.keyboard.down("1")
    second = sentence(page)
    page.keyboard.down("1")
    page.keyboard.up("1")
    page.keyboard.press("Control+2")
    assert sentence(page) == second

    page.get_by_role("button", name="Sens 3 de voir").dblclick()
    assert numbers(page, ann) == [1, 3]


def test_single_key_shortcuts_can_be_switched_off(page, ann):
    page.keyboard.press("?")
    page.get_by_label("Use single-key shortcuts").uncheck()
    page.keyboard.press("Escape")
    answer(page, "1")
    page.get_by_role("button", name="Sens 2 de voir").press("Enter")
    assert numbers(page, ann) == [2]
