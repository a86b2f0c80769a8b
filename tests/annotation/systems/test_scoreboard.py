import io

import pytest
from django.core.management import CommandError, call_command

from annotation.campaigns.members import add_member, finish_lemma
from annotation.models import Role
from tests.annotation.revisions.acts import answer_juger, items_of, juger
from tests.annotation.systems.acts import make_gold, predict
from tests.builders import client_for, command, member


def test_systems_stand_beside_the_baselines_and_the_annotators(campaign, ann, bea, judge):
    make_gold(campaign, [ann], (2, 2, 2, 3, "OTHER_POS"))
    make_gold(campaign, [bea], (2, 2, 2, 1, "OTHER_POS"))
    verdict = {"label": juger(3)}
    client_for(judge).send("PUT", f"items/{items_of(campaign)[3].pk}/decision/", verdict)
    predict(campaign, "weak", [1, 1, 2, 1, 1])
    predict(campaign, "strong", [2, 2, 2, 3, 1])
    board = command("score", "verbs", "--errors", "weak")
    assert (board["items"], board["left_out"]) == (9, {"other_pos": 1})
    assert list(board["systems"]) == ["strong", "weak"]
    baselines = {name: found["recall"]["value"] for name, found in board["baselines"].items()}
    expected = {"first_sense": 5 / 9, "most_frequent_sense": 8 / 9, "annotators": 8.5 / 9}
    assert baselines == pytest.approx(expected)
    [paired] = board["comparisons"]
    assert (paired["system"], paired["against"], paired["losses"]) == ("weak", "strong", 3)
    errors = board["errors"]["juger"]
    assert errors["senses"][juger(2)] == {"items": 3, "wrong": 2, "f1": 0.5}
    assert [wrong["answers"] for wrong in errors["wrong"]] == [[juger(1)]] * 3
    assert board["errors"]["aboutir"]["unanswered"] == 5
    assert len(command("score", "verbs", "--against", "first_sense")["comparisons"]) == 2
    with pytest.raises(CommandError, match="No system is named"):
        command("score", "verbs", "--against", "nobody")
    call_command("score", "verbs", "--errors", "weak", stdout=(text := io.StringIO()))
    assert "100.0 [51.0, 100.0]" in text.getvalue()


def test_with_no_gold_there_are_reasons_and_no_figures(campaign, ann):
    answer_juger(campaign, ann, [1])
    predict(campaign, "mine", [1])
    board = command("score", "verbs")
    assert board["left_out"] == {"unfinished": 10}
    assert board["systems"]["mine"]["f1"]["value"] is board["comparisons"][0]["p_value"] is None


def test_a_script_sends_reads_scores_and_deletes(decided, boss):
    client, (a, b, c, *_) = client_for(boss), (item.key for item in items_of(decided))
    rows = [
        {"occurrence": a, "label": f"{juger(1)} {juger(2)}", "confidence": 0.5, "text": "unused"},
        {"occurrence": b, "label": None},
    ]
    path = "campaigns/verbs/systems/my system/"
    assert client.send("PUT", path, {"predictions": rows}).json()["predictions"] == 1
    more = {"predictions": [{"occurrence": c, "label": [juger(2)]}], "add": True}
    client.send("PUT", path, more)
    assert client.send("PUT", path, {"predictions": []}).status_code == 400
    [listed] = client.send("GET", "campaigns/verbs/systems/").json()["results"]
    assert (listed["name"], listed["predictions"]) == ("my system", 2)
    stored = client.send("GET", f"{path}predictions/").json()["results"]
    assert [row["predicted_sense"] for row in stored] == [rows[0]["label"], juger(2)]
    board = client.send("GET", "campaigns/verbs/scoreboard/").json()
    assert board == command("score", "verbs")
    assert board["systems"]["my system"]["precision"]["value"] == 0.75
    assert [client.send("DELETE", path).status_code for _try in range(2)] == [204, 404]


def test_a_manager_who_labels_sees_predictions_only_on_finished_lemmas(decided, stranger):
    command("freeze", "verbs", "v1")
    predict(decided, "mine", [1, 1])
    predict(decided, "mine", [1, 1, 2], lemma="aboutir", add=True)
    for role in (Role.ANNOTATOR, Role.MANAGER):
        add_member(decided, stranger, role, actor=None)
    finish_lemma(member(decided, stranger), decided.lemmas.get(name="juger"))

    def get(path):
        return client_for(stranger).send("GET", f"campaigns/verbs/{path}")

    assert get("systems/").json()["results"][0]["predictions"] == 2
    assert {row["lemma"] for row in get("systems/mine/predictions/").json()["results"]} == {"juger"}
    board = get("scoreboard/?errors=mine").json()
    assert (board["items"], board["hidden_lemmas"], list(board["errors"])) == (5, 1, ["juger"])
    assert get("scoreboard/?release=v1").status_code == 403
