import pytest
from playwright.sync_api import expect

from annotation.labelling.skips import skip_item
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import expect_saved
from tests.builders import claim, key, label, make_campaign, member

SENTENCES = [
    ("filer", "Alors le cheval [file] vers le nord."),
    ("filer", "Zut, un zèbre [filera] à toute allure."),
    ("filer", "Mon voisin me [file] sa clé."),
]


@pytest.fixture
def campaign(staffed, transactional_db):
    return staffed(make_campaign(senses={"filer": 3}, sentences=SENTENCES))


@pytest.fixture
def page(page_for, campaign, ann):
    """ann has labelled the horse and the zebra, and holds the neighbour."""
    for slot in claim(campaign, ann, 3):
        if "voisin" not in slot.item.occurrence.sentence.text:
            label(ann, slot, 1, comment="Vite.")
    page = page_for(ann)
    page.goto("/campaigns/verbs/label/lemmas/")
    page.get_by_role("link", name="filer").click()
    expect(page.locator(".kwic-line")).to_have_count(3)
    return page


def first_words(page):
    return [text.split()[0] for text in page.locator(".kwic-left").all_text_contents()]


def test_lines_are_aligned_sorted_and_grouped(page):
    assert len({mark.bounding_box()["x"] for mark in page.locator(".kwic-line mark").all()}) == 1
    expect(page.locator(".kwic-heading h2")).to_have_text(
        ["1 Sens 1 de filer.", "Not labelled yet"]
    )
    assert first_words(page) == ["Zut,", "Alors", "Mon"]
    page.get_by_label("Group by label").uncheck()
    assert first_words(page) == ["Zut,", "Mon", "Alors"]
    page.get_by_label("Sort by").select_option("left")
    assert first_words(page) == ["Alors", "Mon", "Zut,"]
    page.get_by_label("Sort by").select_option("form")
    assert first_words(page) == ["Mon", "Alors", "Zut,"]
    page.get_by_label("Only unsure or commented").check()
    assert first_words(page) == ["Alors", "Zut,"]


def answers(page, user, *fields):
    expect_saved(page)
    slots = user.assignments.filter(label__isnull=False)
    return sorted(slots.values_list(*(f"label__{field}" for field in fields)))


def test_one_key_labels_several_lines_and_each_undo_takes_back_the_last_act(page, ann):
    for stroke in ("2", "ArrowDown", "Shift+ArrowDown"):
        page.keyboard.press(stroke)
    assert_accessible(page)
    page.keyboard.type("2 3")
    moved = [(key("filer", 2), "Vite.")] * 2
    assert answers(page, ann, "answer", "comment") == [*moved, (key("filer", 3), "")]
    page.keyboard.press("z")
    assert answers(page, ann, "answer", "comment") == moved

    page.reload()
    expect(page.locator("#previous")).to_contain_text("2 items")
    page.keyboard.press("z")
    assert answers(page, ann, "answer", "comment") == [(key("filer", 1), "Vite.")] * 2


def test_glosses_doubts_and_comments_are_kept_or_edited(page, ann):
    for slot, gloss in zip(ann.assignments.exclude(label=None), ("Fuir.", "Courir."), strict=True):
        label(ann, slot, "MISSING_SENSE", proposed_gloss=gloss, unsure=True, comment="Vite.")
    page.reload()
    group = page.get_by_label("Select this group").first
    group.check()
    page.keyboard.type("m\n")
    group.check()
    page.keyboard.type("un")
    assert_accessible(page)
    page.get_by_role("textbox", name="Comment").fill("Sûr.")
    expect_saved(page)
    page.reload()
    group.check()
    page.keyboard.press("n")
    page.keyboard.press("Enter")
    assert answers(page, ann, "proposed_gloss", "unsure", "comment") == [
        ("Courir.", False, "Sûr."),
        ("Fuir.", False, "Sûr."),
    ]


def test_declaring_a_lemma_finished_leaves_it_read_only(page, campaign, ann):
    skip_item(annotator=ann, assignment_id=ann.assignments.get(label=None).pk)
    page.reload()
    expect(page.locator(".kwic-line", has_text="voisin")).to_contain_text("Skipped")
    page.get_by_role("button", name="Declare finished").click()
    expect(page.get_by_role("dialog")).to_contain_text("the items that you skipped: 1.")
    page.get_by_role("button", name="Finish for good").click()
    expect(page.get_by_text("This lemma is finished")).to_be_visible()
    expect(page.locator(".kwic-line input:disabled")).to_have_count(3)
    assert member(campaign, ann).finished_units.count() == 1
