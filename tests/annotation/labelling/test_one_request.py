"""Claims that leave out what the caller has, and labels that bring the next suggestions."""

import pytest

from annotation.campaigns.guidelines import set_guidelines
from annotation.models import Campaign, Claim
from annotation.revisions.applying import apply_revision
from annotation.revisions.drafting import draft_retirement
from tests.annotation.suggestions.fakes import prepare
from tests.builders import client_for, key, make_campaign, member


@pytest.fixture
def campaign(staffed, fake_encoder):
    made = staffed(make_campaign(senses={"aboutir": 3, "juger": 3}, per_lemma=4, control_share=0))
    prepare(made)
    return made


def claims(user, **body):
    return client_for(user).send("POST", "campaigns/verbs/claims/", body).json()


def put(user, slot, **body):
    body = {"label": key(slot["occurrence"]["lemma"], 1), **body}
    return client_for(user).send("PUT", f"assignments/{slot['id']}/label/", body)


def test_a_claim_sends_each_thing_once(campaign, ann):
    first = claims(ann, count=2, known=[])
    second = claims(ann, count=6, known=[one["id"] for one in first], senses_version=0)
    assert second[:2] == [{"id": one["id"]} for one in first]
    brief, whole = [*first, *second[2:]], claims(ann, count=6)
    assert [n for n, one in enumerate(brief) if "senses" in one] == [0, 4]
    assert [n for n, one in enumerate(brief) if one.pop("entry", None)] == [0, 4]
    senses = {one["lemma"]["id"]: one["senses"] for one in brief if "senses" in one}
    assert [one | {"senses": senses[one["lemma"]["id"]]} for one in brief] == whole


def test_a_claim_says_of_a_lemma_what_its_entry_does(campaign, ann, boss):
    done, skipped = claims(ann, count=2)
    put(ann, done)
    set_guidelines(campaign, campaign.lemmas.get(pk=done["lemma"]["id"]), "*Lire*", actor=boss)
    entry = claims(ann, count=0, known=[])[0]["entry"]
    html = "<p><em>Lire</em></p>\n"
    progress = {"labelled": [done["id"]], "total": 4, "has_skips": False}
    assert entry == {"lemma_guidelines": html, **progress}
    address = f"/api/v1/campaigns/verbs/lemmas/{done['lemma']['id']}/?senses_version="
    current, outdated = (client_for(ann).get(f"{address}{n}").json() for n in (0, 7))
    assert entry.items() < current.items()
    assert outdated == current | {"senses": done["senses"]}
    client_for(ann).send("PUT", f"assignments/{skipped['id']}/skip/", {})
    assert claims(ann, known=[])[0]["entry"] == entry | {"total": 3, "has_skips": True}


def test_after_a_revision_nothing_is_known(campaign, ann, boss):
    known = [one["id"] for one in claims(ann, count=2)]
    lemma = Campaign.objects.get().lemmas.get(lemma="juger")
    apply_revision(member(campaign, boss), draft_retirement(lemma, key("juger", 3)))
    again = claims(ann, count=2, known=known, senses_version=0)
    assert again[0]["senses"][0]["version"] == 1
    assert all("occurrence" in one for one in again)


def test_a_label_brings_the_rankings_that_a_claim_would(campaign, ann):
    first, _second, third = claims(ann, count=3)
    (ranked,) = put(ann, first, upcoming=[third["id"]]).json()["upcoming"]
    assert ranked["suggestion"] != third["suggestion"]
    assert Claim.objects.get(assignment=third["id"]).suggestion == ranked["suggestion"]
    claimed = claims(ann, count=0)[1]
    for name in ("key", "probability"):
        ours, theirs = ([each[name] for each in one["suggestion"]] for one in (ranked, claimed))
        assert ours == pytest.approx(theirs, abs=1e-4)
    assert "upcoming" not in put(ann, first).json()


def test_only_the_callers_unlabelled_assignments_are_upcoming(campaign, ann, bea):
    first, skipped, held = claims(ann, count=3)
    (hers,) = claims(bea)
    client_for(ann).send("PUT", f"assignments/{skipped['id']}/skip/", {})
    asked = [first["id"], skipped["id"], held["id"], hers["id"], 2**63 - 1]
    assert [one["id"] for one in put(ann, first, upcoming=asked).json()["upcoming"]] == [held["id"]]
    assert put(ann, held, upcoming=[1] * 1001).status_code == 400
    assert ann.labels.count() == 1


@pytest.mark.parametrize("rules", [{"suggestions": "after"}, {"control_share": 0.5}])
def test_a_label_shows_no_suggestion_that_a_claim_would_hide(staffed, fake_encoder, ann, rules):
    prepare(staffed(make_campaign(per_lemma=6, **rules)))
    first, *rest = claims(ann, count=12)
    upcoming = put(ann, first, upcoming=[one["id"] for one in rest]).json()["upcoming"]
    hidden = [one["suggestion"] is None for one in rest]
    assert any(hidden)
    assert [
        (old | new)["suggestion"] is None for old, new in zip(rest, upcoming, strict=True)
    ] == hidden


def test_a_label_ranks_again_only_what_it_may_have_changed(campaign, ann):
    first, same, *_rest, other, unranked = claims(ann, count=10)
    Claim.objects.filter(assignment=unranked["id"]).update(prediction="", suggestion=None)
    asked = [one["id"] for one in (same, other, unranked)]
    upcoming = put(ann, first, upcoming=asked).json()["upcoming"]
    assert first["lemma"] == same["lemma"] != other["lemma"] == unranked["lemma"]
    assert [one["id"] for one in upcoming] == asked
    assert ["suggestion" in one for one in upcoming] == [True, False, True]
