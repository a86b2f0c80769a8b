import random
from collections import defaultdict

import numpy as np
import pytest
import torch
import transformers

from annotation.lab.arguments.attention.heads import Sighting, compare_heads
from annotation.lab.arguments.attention.shares import Example, attention_shares
from annotation.lab.arguments.attention.telling import findings
from annotation.models import Job
from core.text import plain_words
from corpora.formats import Token
from senses.wsd import Target, attention
from senses.wsd.heads import Heads
from tests.annotation.lab.arguments.fakes import ALONE, TO_SOMETHING, parsed_campaign
from tests.annotation.suggestions.test_serving import decide
from tests.builders import client_for, command, run_jobs
from tests.senses.wsd.tiny_models import save_tiny_model


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_tiny_model("bert", tmp_path_factory.mktemp("bert"))


def test_a_heads_favourite_is_the_other_word_whose_pieces_it_attends_to_most(model):
    texts = ["Le chat boit du lait.", "Il dort.", "Seul"]
    words = [Target(text, *word.span()) for text in texts for word in plain_words(text)]
    found = Heads(model).favourites(words)
    pieces = transformers.AutoTokenizer.from_pretrained(model)(texts[0], return_tensors="pt")
    plain = transformers.AutoModel.from_pretrained(model, attn_implementation="eager")
    with torch.no_grad():
        layers = plain(**pieces, output_attentions=True).attentions
    for layer, head in np.ndindex(6, 2):
        looks = defaultdict(float)
        for (source, goal), weight in np.ndenumerate(layers[layer][0, head]):
            if pieces.token_to_word(source) == 2 and pieces.token_to_word(goal) not in (None, 2):
                looks[pieces.token_to_word(goal)] += weight
        assert found[2][layer, head] == max(looks, key=looks.get)
    assert set(found[6].flat) <= {7, 8}
    assert 9 not in found


def test_a_head_that_follows_the_object_beats_a_position_and_a_lucky_one_does_not():
    places, rng = [2, 2, 1, 3] * 50, np.random.default_rng(0)
    [row] = compare_heads([Sighting({"obj": [p]}, [[1, 2], [p, -1]]) for p in places])
    assert (row["head"], row["position"], row["items_elsewhere"]) == ("2-1", 2, 100)
    assert (row["position_accuracy"]["value"], row["accuracy_elsewhere"]["value"]) == (0.5, 1)
    report = {"classifier": {"reason": "None."}, "heads": {"relations": [row], "reason": None}}
    assert findings(report)["heads"].sentence.startswith("Head 2-1 follows the relation “object”")
    # Each of these is right one time in four, and the luckiest more than one in two.
    guesses = [Sighting({"obj": [1]}, rng.integers(1, 5, (30, 30)).tolist()) for _ in range(30)]
    assert compare_heads(guesses)[0]["head_accuracy"]["value"] < 0.4


@pytest.mark.parametrize("telling", [True, False])
def test_the_classifier_looks_at_arguments_only_if_they_tell_the_sense(telling, monkeypatch):
    monkeypatch.setattr(attention, "_STEPS", 25)
    rng, examples = random.Random(0), []
    for n in range(120):
        forms = ["verb", f"cue{n % 2}", *(f"idle{rng.randrange(8)}" for _ in range(5))]
        words = [Token(form, 0, 0, pos="NOUN") for form in forms]
        examples.append(Example(n // 20, str(n % 2), words, 0, [1 if telling else 2]))
    forms = sorted({word.form for example in examples for word in example.words})
    study = attention_shares(examples, dict(zip(forms, np.eye(len(forms)), strict=True)))
    assert study["accuracy"]["attention"]["value"] > 0.9
    assert study["accuracy"]["most_frequent_sense"]["value"] == 0.5
    report = {"classifier": study | {"reason": None}, "heads": {"reason": "None."}}
    assert findings(report)["classifier"].sentence.startswith("It looks at") == telling
    study["accuracy"]["attention"] = study["accuracy"]["most_frequent_sense"]
    assert "its attention says little" in findings(report)["classifier"].sentence


@pytest.mark.usefixtures("fake_encoder")
def test_the_page_shows_ones_own_studies(staffed, judge, boss, model, monkeypatch):
    monkeypatch.setattr(attention, "_STEPS", 2)
    campaign = staffed(parsed_campaign([TO_SOMETHING, ALONE] * 16))
    type(campaign).objects.update(encoder=model)
    assert "needs 30" in command("study_attention", "verbs")["classifier"]["reason"]
    items = list(campaign.items.order_by("occurrence"))
    decide(items[::2], 1), decide(items[1::2], 2)
    page, client = f"/campaigns/verbs/lab/{campaign.lemmas.get().pk}/", client_for(judge)
    assert len({client.post(f"{page}attention/").url for _ in range(2)}) == 1
    run_jobs("study_attention")
    job = Job.objects.get(kind="study_attention")
    [row] = job.report["heads"]["relations"]
    assert (row["relation"], row["items"], job.report["classifier"]["items"]) == ("nsubj", 32, 32)
    assert (
        command("study_attention", "--corpus", "trees", "--encoder", model)["heads"]["items"] == 32
    )
    for kind in ("heads", "classifier"):
        chart = f"/campaigns/verbs/lab/attention/{job.pk}/{kind}.svg"
        assert all(chart in client.get(url).text for url in (page, f"/jobs/{job.pk}/"))
        assert client.get(chart).getvalue().startswith(b"<svg")
        assert client_for(boss).get(chart).status_code == 404
    assert "“Elsewhere” scores the same head" in client.get(page).text
    assert "/lab/attention/" not in client_for(boss).get(page).text
