import io

import pytest
from django.core.management import CommandError, call_command

from annotation.agreement import agreement_report
from annotation.models import Label
from senses.models import Sense
from tests.annotation.lab.campaigns import wrong_item
from tests.builders import command, key, make_campaign
from tests.data import public_data

ONE, TWO, THREE = (key("aboutir", number) for number in (1, 2, 3))


def test_the_report_finds_the_duplicate_and_the_wrong_gold(campaign):
    Sense.objects.filter(key__in=[ONE, TWO]).update(synonyms=["mener"])
    report = command("sense_report", "verbs")
    aboutir = report["lemmas"]["aboutir"]

    first, *others = aboutir["duplicates"]
    assert first["senses"] == [ONE, TWO]
    assert first["score"] > 0.9 > 0.25 > max(pair["score"] for pair in others)
    assert (first["confused_items"], first["shared_words"]) == (3, ["mener"])
    assert aboutir["summary"].startswith("The annotators disagree on 3 of 18 items. On 3 of these")
    assert aboutir["summary"].endswith(
        "1 and 2. Their sentences are alike too: they may be one sense."
    )

    assert len(report["suspects"]) == campaign.items.filter(status="decided").count() == 21
    assert aboutir["suspects"][0]["occurrence"] == wrong_item().key
    assert aboutir["suspects"][0]["rival"] == THREE
    assert sum(point["disputed"] for point in aboutir["map"]) == 3
    assert sum(bool(point["example"]) for point in aboutir["map"]) == 3


def test_kappa_after_a_merge_is_that_of_the_relabelled_table(campaign):
    labels = Label.objects.filter(item__lemma__name="aboutir")
    rows = labels.values_list("item", "item__lemma__name", "annotator__username", "answer")
    for pair in command("sense_report", "verbs")["lemmas"]["aboutir"]["duplicates"]:
        kept, merged = pair["senses"]
        relabelled = [(*row, kept if answer == merged else answer) for *row, answer in rows]
        expected = agreement_report(relabelled)["overall"]["cohen_kappa"]
        assert pair["kappa_after_merge"] == pytest.approx(expected)


def test_a_lemmas_report_does_not_depend_on_the_answers_about_another(campaign):
    before = command("sense_report", "verbs")["lemmas"]
    for item in campaign.items.filter(lemma__name="juger")[:3]:
        item.decisions.update(answers=[key("juger", 4)])
        item.labels.update(answer=key("juger", 4))
    after = command("sense_report", "verbs")["lemmas"]
    assert after["aboutir"] == before["aboutir"]
    assert after["juger"] != before["juger"]


def test_a_campaign_of_one_lemma_with_no_label_and_no_suggestions_gives_reasons(db, fake_encoder):
    make_campaign(senses={"aboutir": 3}, suggestions="off")
    aboutir = command("sense_report", "verbs")["lemmas"]["aboutir"]
    assert aboutir["kappa"]["reason"] == "There are no labels yet."
    assert aboutir["separability"]["reason"] == "The gold has fewer than two different answers."
    assert {pair["gap"] for pair in aboutir["duplicates"]} == {None}
    assert (aboutir["suspects"], len(aboutir["map"])) == ([], 8)


def test_an_imported_dataset_needs_nothing_else(db, fake_encoder):
    command("import_dataset", public_data("fse/fse-44.data.xml"), "--name", "fse")
    options = "--lemmas", "aboutir", "--decomposition", "robust", "--removal", "map"
    report = command("sense_report", "fse", *options)
    assert list(report["lemmas"]) == ["aboutir"]
    scores = [pair["score"] for pair in report["lemmas"]["aboutir"]["duplicates"]]
    assert scores == sorted(scores, reverse=True) != []
    assert len(report["suspects"]) == report["lemmas"]["aboutir"]["items"] == 50


def test_the_command_speaks_to_a_person_and_names_an_unknown_lemma(campaign):
    call_command("sense_report", "verbs", stdout=(output := io.StringIO()))
    assert f"{wrong_item().key}  is {ONE}, looks like {THREE}" in output.getvalue()
    with pytest.raises(CommandError, match="no lemma named voir"):
        command("sense_report", "verbs", "--lemmas", "aboutir,voir")
