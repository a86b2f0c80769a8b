import pytest
from playwright.sync_api import expect

from annotation.models import Label
from senses.models import Sense
from senses.wsd.calibration import STARTING_WEIGHTS
from tests.annotation.suggestions.fakes import prepare
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import answer, expect_saved, open_workspace, sentence
from tests.builders import key, make_campaign, make_text_campaign, run_jobs

# Each is nearly the example of sense 2.
SENTENCES = [("aboutir", f"Il faut [aboutir] au sens 2{end}") for end in (" !", " ?", "…")]


@pytest.fixture
def start(page_for, staffed, ann, fake_encoder):
    def open_campaign(mode):
        rules = {"suggestions": mode, "control_share": 0}
        campaign = staffed(make_campaign(senses={"aboutir": 3}, sentences=SENTENCES, **rules))
        prepare(campaign)
        return open_workspace(page_for(ann))

    return open_campaign


def test_a_suggestion_is_never_selected_and_is_recorded(start):
    page = start("shown")
    expect(page.locator(".sense:has(.suggested-first)")).to_contain_text("Sens 2 de aboutir")
    expect(page.locator("#likeliest-text")).to_contain_text("Sens 2 de aboutir")
    # The nearest example is the one under the sense.
    expect(page.locator("#reason")).to_be_hidden()
    expect(page.locator(".sense[aria-current], .sense:focus")).to_have_count(0)
    assert_accessible(page)
    on_screen = page.locator(".suggested").count()

    assert answer(page, "Enter", "Space") == sentence(page)
    answer(page, "1")
    expect_saved(page)
    label = Label.objects.get()
    assert (label.answer, label.shown[0]["key"]) == (key("aboutir", 1), key("aboutir", 2))
    assert len(label.shown) == on_screen


def test_in_after_mode_the_model_speaks_once_the_first_choice_is_made(start, ann):
    page = start("after")
    expect(page.locator(".suggested")).to_have_count(0)
    answer(page, "1")
    expect(page.locator("#afterthought")).to_contain_text("Sens 2 de aboutir")

    answer(page, "z")
    expect(page.locator(".suggested-first")).to_be_visible()
    answer(page, "2")
    expect_saved(page)
    slot = ann.assignments.get(label__isnull=False)
    assert (slot.blind_label.answer, slot.blind_label.shown) == (key("aboutir", 1), None)
    assert slot.label.answer == slot.label.shown[0]["key"] == key("aboutir", 2)

    answer(page, "3", "z", "Enter")
    expect_saved(page)
    first, kept = ann.labels.exclude(item=slot.item).order_by("pk")
    assert (kept.answer, kept.milliseconds is None) == (first.answer, False)


MARKED = """[...CSS.highlights.get("why")].map((range) => {
    const live = new Range();
    live.setStart(range.startContainer, range.startOffset);
    live.setEnd(range.endContainer, range.endOffset);
    return live.toString();
})"""


@pytest.mark.parametrize("by_text", [False, True])
def test_a_key_marks_the_words_that_weigh_most(page_for, staffed, ann, fake_encoder, by_text):
    texts = [f"😀 Il faut [aboutir] au sens 2 {end}" for end in "!?…"]
    if by_text:
        campaign = make_text_campaign("verbs", {"story": texts}, control_share=0)
    else:
        campaign = make_campaign(sentences=[("aboutir", text) for text in texts], control_share=0)
    for sense in Sense.objects.all():
        first = {"text": "Un autre exemple.", "start": None, "end": None}
        Sense.objects.filter(pk=sense.pk).update(gloss="…", examples=[first, *sense.examples])
    prepare(staffed(campaign))
    page = page_for(ann)
    page.goto("/campaigns/verbs/label/#start")
    expect(page.locator("#why")).to_be_enabled()
    expect(page.locator("#reason-text")).to_have_text("Il faut aboutir au sens 2.")
    page.keyboard.press("x")
    expect(page.locator("#reason")).to_be_hidden()
    page.keyboard.press("y")
    expect(page.locator("#why-text")).to_contain_text("once a worker is running")
    run_jobs("explain_suggestion")
    page.keyboard.type("yy")
    expect(page.locator("#why-text")).to_contain_text("Words that weigh most for sense 2: 2")
    assert page.evaluate(MARKED)[0] == "2"
    page.keyboard.press("2")
    expect(page.locator("#why-text")).to_be_hidden()
    assert page.evaluate(MARKED) == []


def test_a_doubtful_ranking_is_shown_quietly(start, monkeypatch):
    # With every cue at zero, the three senses are equally likely.
    monkeypatch.setattr("senses.wsd.classifier.STARTING_WEIGHTS", 0 * STARTING_WEIGHTS)
    page = start("shown")
    expect(page.locator(".suggested")).to_have_text(["33%"] * 3)
    expect(page.locator(".suggested-first")).to_have_count(0)
    expect(page.locator("#likeliest")).to_be_hidden()
    answer(page, "1")
    expect_saved(page)
    assert Label.objects.get().quiet


def test_with_no_worker_the_page_says_so_and_labelling_goes_on(page_for, campaign, ann):
    page = open_workspace(page_for(ann))
    expect(page.locator("#model-status")).not_to_be_empty()
    answer(page, "1")
    expect_saved(page)
    assert Label.objects.get().shown is None
