import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.models import Item, Job
from senses.models import Sense
from senses.wsd import Target
from senses.wsd.explaining import without, words_to_try
from tests.annotation.suggestions.fakes import prepare
from tests.annotation.suggestions.test_serving import claimed, decide, item_of, put
from tests.builders import client_for, key, make_campaign, run_jobs

pytestmark = pytest.mark.usefixtures("fake_encoder")

ROAD, TALK = "Ce 😀 chemin [aboutit] enfin là.", "Ce 😀 procès [aboutit] enfin là."
ASKED = "Ce 😀 chemin [aboutit] enfin ici."


@pytest.fixture
def build(staffed):
    def build(**rules):
        sentences = [("aboutir", text) for text in (ROAD, TALK, ASKED)]
        rules = {"control_share": 0, **rules}
        campaign = staffed(make_campaign(senses={"aboutir": 2}, sentences=sentences, **rules))
        # So that labels are the only evidence.
        Sense.objects.update(gloss="…", examples=[])
        prepare(campaign)
        return campaign

    return build


def why(user, assignment, query=""):
    path = f"assignments/{assignment['id']}/explanation/{query}"
    answer, text = client_for(user).send("GET", path).json(), assignment["occurrence"]["text"]
    return answer["state"], [text[start:end] for start, end in answer["spans"]]


def test_the_telling_word_is_marked_whatever_is_said_by_others_or_of_the_item(
    build, ann, bea, fake_encoder
):
    build()
    own = claimed(ann)
    put(ann, own[ROAD], 1), put(ann, own[TALK], 2)
    asked, encoded = claimed(ann)[ASKED], len(fake_encoder)
    assert why(ann, asked) == why(ann, asked) == ("no_worker", [])
    assert (len(fake_encoder), Job.objects.filter(kind="explain_suggestion").count()) == (
        encoded,
        1,
    )
    run_jobs("explain_suggestion")
    state, words = before = why(ann, asked)
    assert (state, words[0]) == ("ready", "chemin")
    assert "chemin" not in why(ann, asked, f"?sense={key('aboutir', 2)}")[1]
    assert why(ann, asked, "?sense=other") == ("unavailable", [])

    theirs = claimed(bea)
    put(ann, asked, 2), put(bea, theirs[ASKED], 1)
    decide([item_of(asked)], 2)
    assert why(ann, asked) == before


def test_what_was_not_shown_is_not_explained(build, ann):
    build(suggestions="after")
    own = claimed(ann)
    Item.objects.filter(pk=item_of(own[ROAD]).pk).update(control=True)
    put(ann, own[ASKED], 1), put(ann, own[ROAD], 1)
    assert why(ann, own[ROAD]) == why(ann, own[TALK]) == ("unavailable", [])
    assert not Job.objects.filter(kind="explain_suggestion").exists()
    put(ann, own[TALK], 2)
    assert why(ann, own[TALK])[0] == "no_worker"
    Job.objects.filter(kind="explain_suggestion").update(parameters={"item": 0})
    run_jobs("explain_suggestion")
    assert why(ann, own[TALK]) == ("unavailable", [])


@settings(max_examples=60, derandomize=True)
@given(*[st.text("ab' -,😀", max_size=12)] * 2, st.randoms())
def test_hiding_words_keeps_the_target_and_every_other_letter(before, after, random):
    target = Target(f"{before}XY{after}", len(before), len(before) + 2)
    hidden = [word for word in words_to_try(target) if random.random() < 0.5]
    kept = [c for n, c in enumerate(target.text) if not any(a <= n < b for a, b in hidden)]
    left = without(target, hidden)
    assert (left.form, left.text.replace(" ", "")) == ("xy", "".join(kept).replace(" ", ""))
