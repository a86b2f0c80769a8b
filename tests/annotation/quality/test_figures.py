import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from annotation.campaigns.members import add_member
from annotation.models import Role
from annotation.quality.figures import Share, _compared, annotator_figures
from tests.annotation.adjudication.acts import finish, rule
from tests.builders import claim, client_for, label, label_all, make_campaign


@given(st.integers(0, 500), st.integers(0, 500))
def test_the_interval_is_wilsons(right, wrong):
    total = max(right + wrong, 1)
    expected = binomtest(right, total).proportion_ci(method="wilson")
    assert Share(right, total).interval == pytest.approx(tuple(expected), abs=1e-9)


def test_speed_and_agreement_with_decisions(campaign, ann, bea, judge):
    slots = claim(campaign, ann, 5)
    for slot, milliseconds in zip(slots, [2000, 3000, 600_000, None, None], strict=True):
        label(ann, slot, 1, milliseconds=milliseconds)
    label_all(campaign, bea, lambda item: 1 if item.rank <= 2 else 2)
    rule(judge, slots[2].item, 2)
    rule(judge, slots[3].item, 1, 2)
    rule(judge, slots[4].item, action="exclude")
    first, second = annotator_figures(campaign, campaign.lemmas.all())
    assert (first.labels, first.median_seconds) == (5, 3)
    assert (first.gold, first.adjudicated) == (Share(3, 4), Share(1, 2))
    assert (second.gold, second.median_seconds, second.estimate) == (Share(4, 4), None, None)


def test_a_lone_label_does_not_agree_with_itself(pilot):
    [figures] = annotator_figures(pilot.campaign, pilot.campaign.lemmas.all())
    assert (figures.labels, figures.gold) == (6, None)


def test_a_manager_who_annotates_sees_figures_for_finished_lemmas_alone(campaign, ann, boss):
    add_member(campaign, boss, Role.ANNOTATOR, actor=None)
    label_all(campaign, ann)

    def labels_seen():
        return (
            client_for(boss).get("/campaigns/verbs/quality/").context["rows"][0]["figures"].labels
        )

    assert labels_seen() == 0
    finish(campaign, boss)
    assert labels_seen() == 5


def test_the_page_draws_only_from_a_campaign_that_the_person_manages(campaign, pilot, boss, judge):
    def post(source):
        form = {"form": "checks", "checks-source": source.pk, "checks-per_lemma": 1}
        return client_for(boss).post("/campaigns/verbs/quality/", form, follow=True).text

    assert "valid choice" in post(pilot.campaign.members.get(user=judge))
    assert "no unused gold" in post(campaign.members.get(user=boss))
    assert "Hidden checks: 2." in post(pilot)


def test_undecided_disputes_count_against_agreement_with_colleagues(campaign, ann, bea):
    label_all(campaign, ann)
    label_all(campaign, bea, lambda item: 1 if item.rank <= 3 else 2)
    figures = annotator_figures(campaign, campaign.lemmas.all())[0]
    assert (figures.gold, figures.undecided) == (None, 7)
    assert (figures.colleagues.right, figures.colleagues.total) == (3, 10)


def test_a_careless_annotator_is_marked_and_gets_no_full_marks(staffed, ann, bea, stranger, boss):
    campaign = staffed(make_campaign(per_lemma=8, overlap=3))
    add_member(campaign, stranger, Role.ANNOTATOR, actor=None)
    for user, milliseconds in ((ann, 6000), (bea, 7000), (stranger, 900)):
        for slot in claim(campaign, user, 100):
            slips = user == stranger and slot.rank % 4
            label(user, slot, 2 if slips else 1, milliseconds=milliseconds)

    page = client_for(boss).get("/campaigns/verbs/quality/")
    figures = [row["figures"] for row in page.context["rows"]]
    assert [(each.colleagues.low, each.hasty) for each in figures] == [
        *[(False, False)] * 2,
        (True, True),
    ]
    assert page.text.count("well below the rest") == page.text.count("far faster than") == 1
    assert page.text.count("unknown until 12 disputes are decided") == 3


def test_two_answers_set_nobody_apart():
    assert not _compared({1: Share(0, 2), 2: Share(2, 2)})[1].low
    assert _compared({1: Share(0, 6), 2: Share(6, 6)})[1].low
