"""What the pages that read a campaign make of running text."""

import pytest

from annotation.models import CampaignLemma
from annotation.reports.findings import ranked_lemmas
from annotation.reports.study import campaign_study
from tests.builders import client_for, command, key, label_all, make_text_campaign

ROOT = "/campaigns/story/"


@pytest.fixture
def story(staffed):
    text = {"one": ["Il faut [aboutir], [dormir] et [juger]."]}
    return staffed(make_text_campaign(documents=text))


def test_a_word_with_one_sense_is_not_said_to_rest_on_one_label(story, judge):
    client = client_for(judge)
    assert 'class="tag">Automatic<' in client.get(f"{ROOT}gold/items/").text
    assert not client.get(f"{ROOT}gold/items/?kind=lone").context["lines"]


def test_the_concordance_leads_to_a_lemma_s_other_parts_of_speech(story, judge):
    CampaignLemma.objects.create(campaign=story, name="dormir (NOUN)", lemma="dormir", pos="NOUN")
    page = client_for(judge).get(f"{ROOT}gold/items/?lemma=dormir").text
    assert 'href="?lemma=dormir+%28NOUN%29"' in page


def test_a_lemma_whose_only_item_is_disputed_comes_before_those_agreed_on(story, ann, bea):
    label_all(story, ann)
    label_all(story, bea, lambda item: 2 if item.lemma.name == "juger" else 1)
    ranked = ranked_lemmas(campaign_study(story, story.lemmas.all()).agreement, "cohen_kappa")
    assert [(row.name, row.differs) for row in ranked] == [("juger", True), ("aboutir", False)]


def test_a_system_meets_a_fair_baseline_and_its_errors_lead_to_the_items(
    story, ann, bea, judge, tmp_path
):
    for user in ann, bea:
        label_all(story, user, lambda item: 2)
    answers = tmp_path / "mine.key.txt"
    answers.write_text("".join(f"{i.key} {key(i.lemma.lemma, 1)}\n" for i in story.items.all()))
    command("import_predictions", "story", answers, "--system", "mine")
    board = command("score", "story")
    assert board["comparisons"][0]["against"] == "first_sense"
    assert "one sense: 1 of the 3 items" in board["warnings"][0]
    item = story.items.get(lemma__name="juger")
    errors = f"{ROOT}systems/{story.systems.get().pk}/lemmas/{item.lemma_id}/"
    assert f"{ROOT}gold/items/{item.pk}/" in client_for(judge).get(errors).text
