import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from annotation.agreement.wilson import share
from annotation.campaigns.members import add_member
from annotation.campaigns.rules import change_rules
from annotation.models import Claim, Role
from annotation.revisions.applying import apply_revision
from annotation.revisions.drafting import draft_merge
from annotation.suggestions.anchoring import Anchoring, Comparison, measure_anchoring
from annotation.suggestions.estimates import difference, middle
from tests.builders import claim, client_for, key, label, make_campaign, member

PAGE = "/campaigns/verbs/suggestions/anchoring/"


def independent(hits, tries):
    return share([(1, 1)] * hits + [(0, 1)] * (tries - hits), "none")


@given(st.integers(0, 40), st.integers(0, 40))
def test_a_share_of_independent_tries_has_wilsons_interval(hits, misses):
    found = independent(hits, hits + misses)
    if not hits + misses:
        assert (found["value"], found["reason"]) == (None, "none")
        return
    expected = binomtest(hits, hits + misses).proportion_ci(method="wilson")
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected), abs=1e-6)


def test_two_labels_that_always_agree_count_as_one():
    assert share([(2, 2)] * 7 + [(0, 2)] * 3, "") == pytest.approx(independent(7, 10))


def test_a_difference_matches_newcombes_example():
    found = difference(independent(56, 70), independent(48, 80))
    assert (found["low"], found["high"]) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_a_median_has_the_sign_tests_interval():
    found = middle(range(1, 21))
    assert (found["low"], found["value"], found["high"]) == (6, 10.5, 15)
    assert middle(range(5))["reason"]


def held(campaign, user):
    """Claim everything, with sense 1 as the model's answer."""
    slots = claim(campaign, user, 100)
    Claim.objects.update(prediction=key("aboutir", 1))
    return slots


@pytest.fixture
def build(staffed):
    return lambda **rules: staffed(
        make_campaign(senses={"aboutir": 3}, per_lemma=24, control_share=0.5, **rules)
    )


def test_annotators_who_follow_the_model_are_found_out(build, ann, bea, boss):
    campaign = build()
    for user in (ann, bea):
        slots = held(campaign, user)
        for slot in (slot for slot in slots if not slot.item.control):
            label(user, slot, 1, milliseconds=2000)
        # Without a suggestion: both choose 1 three times, 2 three times, and then differ.
        answers = [1] * 3 + [2] * 3 + [2 if user == ann else 3] * 6
        for slot, answer in zip((s for s in slots if s.item.control), answers, strict=True):
            label(user, slot, answer, milliseconds=5000)

    measured = measure_anchoring(campaign, campaign.lemmas.all())
    followed, observed, _kappa, seconds = measured.comparisons
    assert (followed.suggested["value"], followed.control["value"]) == (1, 0.25)
    assert (observed.suggested["value"], observed.control["value"]) == (1, 0.5)
    assert seconds.difference["value"] == -3
    assert followed.clear
    assert (measured.model_accuracy["value"], measured.judged_items) == (0.5, 6)
    page = client_for(boss).get(PAGE).text
    assert "beyond chance" in page
    assert "Yes: annotators chose the model’s answer 100% of the time when it was shown" in page

    add_member(campaign, ann, Role.MANAGER, actor=None)
    blind = client_for(ann).get(PAGE)
    assert blind.context["anchoring"].control_items == 0
    assert "1 lemma is hidden" in blind.text


def test_after_mode_counts_the_first_choices_given_up(build, ann):
    campaign = build(suggestions="after")
    slots = [slot for slot in held(campaign, ann) if not slot.item.control]
    for slot, answers in zip(slots, [(2, 1), (2,), (2, 3), (3,), (1,)], strict=False):
        for answer in answers:
            label(ann, slot, answer)
    measured = measure_anchoring(campaign, campaign.lemmas.all())
    assert measured.swayed["value"] == 0.25
    assert measured.comparisons[0].suggested["value"] == 0.4
    assert measured.comparisons[0].difference["reason"]


def test_both_groups_hold_only_what_the_model_answered_and_every_visit(staffed, ann, boss):
    campaign = staffed(make_campaign(per_lemma=12, control_share=0.5, suggestions="after"))
    for slot in held(campaign, ann):
        label(ann, slot, 2, milliseconds=3200)
        if not slot.item.control and slot.item.lemma.name == "aboutir":
            slot.claims.update(suggestion=[{"key": key("aboutir", 1), "probability": 0.9}])
            label(ann, slot, 1, milliseconds=400)
    Claim.objects.filter(assignment__item__lemma__name="juger").update(prediction="")

    for revised in (False, True):
        if revised:
            senses = [key("aboutir", 1), key("aboutir", 2)]
            apply_revision(member(campaign, boss), draft_merge(campaign.lemmas.first(), senses))
        measured = measure_anchoring(campaign, campaign.lemmas.all())
        followed, _observed, _kappa, seconds = measured.comparisons
        assert (measured.suggested_items, measured.control_items) == (6, 6)
        assert (measured.unpredicted_labels, followed.difference["value"]) == (12, 1)
        assert (seconds.suggested["value"], seconds.control["value"]) == (3.6, 3.2)


def test_nothing_is_compared_where_nothing_was_suggested(campaign, ann, boss):
    first, second = claim(campaign, ann, 2)
    change_rules(campaign, {"suggestions": "off"}, actor=None)
    label(ann, first, 1)
    page = client_for(boss).get(PAGE).text
    assert "No: suggestions are off" in page
    assert "With suggestions" not in page

    change_rules(campaign, {"suggestions": "shown"}, actor=None)
    label(ann, second, 1)
    page = client_for(boss).get(PAGE).text
    assert "the model had no answer for any item" in page
    assert "With suggestions" not in page


@pytest.mark.parametrize(
    ("shown", "withheld", "opening"),
    [
        ((5, 40), (30, 40), "Yes, away from the model"),
        ((9, 10), (7, 10), "It is too early to tell"),
        ((1400, 2000), (1390, 2000), "No, or hardly"),
        ((9, 10), (0, 0), "It cannot be told until items of a control group"),
    ],
)
def test_the_conclusion_says_no_more_than_the_interval(shown, withheld, opening):
    followed = Comparison("", independent(*shown), independent(*withheld))
    found = Anchoring(shown[1], withheld[1], 0, [followed], independent(0, 0), 0, None, False)
    assert found.conclusion.startswith(opening)
