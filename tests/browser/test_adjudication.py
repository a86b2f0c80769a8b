import re

from playwright.sync_api import expect

from annotation.campaigns.guidelines import set_guidelines
from annotation.campaigns.members import add_member
from annotation.models import Campaign, Item, Role, Ruling
from annotation.quality.exercises import set_training
from annotation.quality.figures import annotator_figures
from tests.annotation.adjudication.acts import disagree, finish, rule
from tests.browser.adjudication import open_screen, outcomes, press
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import expect_saved
from tests.builders import claim, command, key, label, label_all, member
from tests.data import public_data


def test_the_disputes_of_wsbest_are_decided_by_keyboard(page_for, judge):
    command("import_inventory", public_data("wsbest/senses.csv"), "--name", "wordnet")
    command("import_corpus", public_data("wsbest/occurrences.csv"), "--name", "texts")
    command("create_campaign", "wsbest", "--inventory", "wordnet", "--corpus", "texts")
    command("import_labels", "wsbest", public_data("wsbest/labels.csv"))
    campaign = Campaign.named("wsbest")
    add_member(campaign, judge, Role.ADJUDICATOR, actor=None)
    disputed = campaign.items.filter(status=Item.Status.DISPUTED)
    lemmas, total = list(campaign.lemmas.filter(items__in=disputed).distinct()), disputed.count()

    page = page_for(judge)
    page.goto("/campaigns/wsbest/adjudicate/")
    assert_accessible(page)
    chosen = {}
    for lemma in lemmas:
        press(page, "Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text(lemma.name)
        expect(page.locator("#by-estimate")).to_be_visible()
        if not chosen:
            press(page, "p")
            expect(page.locator("#contenders")).to_contain_text("estimate")
            assert_accessible(page)
        while shown := page.evaluate(_FIRST_CONTENDER):
            chosen[lemma.name, shown["sentence"]] = [shown["label"]]
            press(page, " ".join(shown["key"].lower()))
        expect_saved(page)
    decided = campaign.items.filter(decision__adjudicator=judge)
    columns = ("lemma__name", "occurrence__sentence__text", "decision__answers")
    assert {(lemma, text): gold for lemma, text, gold in decided.values_list(*columns)} == chosen
    assert (disputed.count(), decided.count()) == (0, total)
    assert total == 62

    figures = annotator_figures(campaign, campaign.lemmas.all())
    assert (len(figures), sum(one.labels for one in figures)) == (8, 602)
    assert all(one.estimate and one.adjudicated for one in figures)


_FIRST_CONTENDER = """() => {
  const choice = document.querySelector("#item:not([hidden]) .contender button");
  const sentence = document.querySelector("#sentence").textContent;
  return choice && {sentence, label: choice.dataset.label, key: choice.firstChild.textContent};
}"""


def test_each_verdict_has_a_key_and_can_be_undone(page_for, campaign, ann, bea, judge):
    items = disagree(campaign, ann, bea)[:5]
    label(ann, items[0].assignments.get(annotator=ann), 1, comment="<i>Hard</i>", unsure=True)
    page = open_screen(page_for(judge, color_scheme="dark"), items[0])
    expect(page.locator(".contender").first).to_contain_text(re.compile("unsure.*<i>Hard</i>"))
    assert_accessible(page)

    press(page, "3 t 1 2 q n")
    page.keyboard.type("See rule 2")
    press(page, "Enter r 1 z z")
    expect_saved(page)
    assert outcomes(items) == [[3], [1, 2], [], "disputed", "disputed"]
    assert Ruling.objects.get(action="send_back").reason == "See rule 2"
    press(page, "h")
    expect(page.locator("#acts strong")).to_have_text(["Undone", "Sent back"])
    assert_accessible(page)
    press(page, "h r s")
    expect(page.locator("#rest-text")).to_have_text("Dealt with: 4. Skipped: 1.")
    expect_saved(page)
    assert [slot.item for slot in claim(campaign, ann, 5)] == [items[3]]


def test_the_adjudicator_reads_the_guidelines(page_for, campaign, ann, bea, judge, boss):
    item = disagree(campaign, ann, bea)[0]
    set_guidelines(campaign, None, "Take the **narrower** sense.", actor=boss)
    set_guidelines(campaign, item.lemma, "Mind <b>the object</b>.", actor=boss)
    page = open_screen(page_for(judge), item)
    press(page, "g 1")
    expect(page.get_by_role("dialog").locator(".guidelines")).to_have_text(
        ["Mind <b>the object</b>.", "Take the narrower sense."]
    )
    assert_accessible(page)
    press(page, "g 2")
    expect(page.locator("#progress-count")).to_contain_text("1 /")
    expect_saved(page)
    assert outcomes([item]) == [[2]]


def test_a_group_is_decided_and_undone_at_once(page_for, campaign, ann, bea, judge):
    items = disagree(campaign, ann, bea)[:5]
    label(bea, items[0].assignments.get(annotator=bea), 3)
    page = open_screen(page_for(judge, viewport={"width": 380, "height": 700}), items[0])
    expect(page.locator("#groups li")).to_have_text(["1 · 2 4", "1 · 3 1"])
    press(page, "w 1 z w ArrowDown Space")
    assert_accessible(page)
    press(page, "2")
    expect(page.locator("#sentence")).to_have_text(items[2].occurrence.sentence.text)
    expect_saved(page)
    assert outcomes(items) == ["disputed", [2], "disputed", [2], [2]]


def test_a_group_holds_one_decision_and_a_reason_outlasts_an_undo(
    page_for, campaign, ann, bea, judge
):
    items = disagree(campaign, ann, bea)[:5]
    for item, number in zip(items, (1, 1, 1, 2, 2), strict=True):
        rule(judge, item, number)
    page = open_screen(page_for(judge), items[0], "?pile=decided")
    expect(page.locator("#groups li")).to_have_text(["1 · 2 → 1 3", "1 · 2 → 2 2"])
    page.keyboard.type("nNo complement\nw")
    expect(page.locator("#group-items li")).to_contain_text(["Gold: 1."] * 3)
    press(page, "3 z")
    expect_saved(page)
    page.reload()
    expect(page.get_by_placeholder("Reason")).to_have_value("No complement")


def test_verdicts_outlast_a_lost_network_and_a_refused_one_returns(
    page_for, campaign, ann, bea, judge
):
    items = disagree(campaign, ann, bea)[:5]
    page = open_screen(page_for(judge), items[0])
    page.route("**/decision/", lambda route: route.abort())
    press(page, "1 2")
    page.reload()
    expect(page.locator("#outbox-status")).to_have_text("2 pending")
    expect(page.locator("#progress-count")).to_have_text("0 / 3")
    page.unroute("**/decision/")
    expect_saved(page)
    assert (outcomes(items)[:3], Ruling.objects.count()) == ([[1], [2], "disputed"], 2)

    for user in (ann, bea):
        finish(campaign, user)
    press(page, "r")
    expect(page.locator("#outbox-refusals")).to_contain_text("label it again")
    expect(page.locator("#progress-count")).to_have_text("0 / 3")


def test_enter_confirms_a_sampled_or_a_flagged_item(page_for, campaign, ann, bea, judge):
    label_all(campaign, ann)
    sampled, flagged, *_ = [slot.item for slot in label_all(campaign, bea)]
    rule(judge, flagged, 2, reason="Figurative")
    label(ann, flagged.assignments.get(annotator=ann), 3)
    page = page_for(judge)
    for pile, standing in (("sample", "Gold: 1."), ("review", "a label has changed")):
        expect(open_screen(page, sampled, f"?pile={pile}").locator("#standing")).to_contain_text(
            standing
        )
        press(page, "Enter")
        expect_saved(page)
    confirmed = campaign.items.filter(decision__adjudicator=judge, needs_review=False)
    assert outcomes(confirmed) == [[1], [2]]
    assert confirmed.get(pk=flagged.pk).decision.reason == "Figurative"


def test_a_practice_round_praises_no_failure_and_names_an_expired_login(
    page_for, campaign, ann, bea, judge, boss, stranger
):
    rule(judge, disagree(campaign, ann, bea)[0], 3)
    set_training(member(campaign, boss), member(campaign, boss), size=1, pass_mark=0)
    add_member(campaign, stranger, Role.ANNOTATOR, actor=None)
    page = page_for(stranger)
    page.goto("/campaigns/verbs/label/training/")
    page.get_by_role("button", name="Practise").click()
    press(page, "1")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#rest-title")).to_have_text("The practice round is over")

    page.context.clear_cookies()
    page.get_by_role("button", name="Practise").click()
    press(page, "1")
    expect(page.locator("#problem")).to_have_text("Your login has expired. Log in")


def test_a_newcomer_trains_and_the_manager_sees_it(
    page_for, campaign, ann, bea, judge, boss, stranger
):
    for user, number in ((ann, 1), (bea, 2)):
        [slot] = claim(campaign, user)
        label(user, slot, number)
    rule(judge, slot.item, 3, reason="No complement")
    set_training(member(campaign, boss), member(campaign, boss), size=1, pass_mark=80)
    add_member(campaign, stranger, Role.ANNOTATOR, actor=None)
    page = page_for(stranger)
    page.goto("/campaigns/verbs/label/")
    for title, number, feedback in (
        ("First, a training round", "1", "Not this time. No complement"),
        ("Not quite yet", "3", "Right. No complement"),
    ):
        expect(page.locator("#rest-title")).to_have_text(title)
        press(page, f"Enter {number}")
        expect(page.locator("#feedback")).to_have_text(feedback)
        expect(page.locator(f"[data-label={key('aboutir', 3)}]")).to_contain_text("right answer")
        assert_accessible(page)
        press(page, "Enter")
    expect(page.locator("#rest-title")).to_have_text("You are ready to label")
    press(page, "Enter")
    expect(page).to_have_url("/campaigns/verbs/label/")

    page = page_for(boss)
    page.goto("/campaigns/verbs/quality/")
    expect(page.get_by_role("row", name="stranger")).to_contain_text("2 attempts")
    assert_accessible(page)
    page.get_by_role("link", name="stranger").click()
    expect(page.locator(".log")).to_contain_text("Passed the training round")
    assert_accessible(page)
