import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from annotation.campaigns.members import add_member
from annotation.models import Claim, Role
from annotation.suggestions.anchoring import measure_anchoring
from annotation.suggestions.estimates import difference, middle, share
from tests.builders import claim, client_for, key, label, make_campaign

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
    assert "beyond chance" in client_for(boss).get(PAGE).text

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
