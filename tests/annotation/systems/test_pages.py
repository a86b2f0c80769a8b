from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html

from annotation.models import Job, Label
from annotation.systems.prompts import INSTRUCTIONS
from tests.annotation.revisions.acts import gold, items_of, juger
from tests.annotation.systems.acts import predict, scores
from tests.builders import client_for, run_jobs

ROOT = "/campaigns/verbs/systems/"


def finished(client, response):
    run_jobs("import_predictions", "ask_model")
    return client.get(response.url).text


def test_the_form_for_labels_sends_a_systems_table_to_its_own_door(decided, boss):
    client, labels = client_for(boss), Label.objects.count()
    assert "A system" in client.get("/campaigns/verbs/import-labels/").text
    rows = "".join(f"{item.key},juger,gpt,{juger(1)}\n" for item in items_of(decided))
    table = SimpleUploadedFile("gpt.csv", f"occurrence,lemma,annotator,label\n{rows}".encode())
    sent = {"files": table, "whose": "system"}
    preview = client.post("/campaigns/verbs/import-labels/", sent).url
    assert 'value="gpt"' in client.get(preview).text
    assert "See the scores" in finished(client, client.post(preview, {"system": "gpt"}))
    assert (scores(decided, "gpt"), Label.objects.count()) == ((5, 0.4), labels)
    assert "Choose another, or replace it" in client.post(preview, {"system": " gpt"}).text
    assert client.post(preview, {"system": "gpt", "replace": "on"}).status_code == 302


def test_errors_lead_down_to_their_sentences_and_answers_come_back_whole(decided, boss):
    predict(decided, "<b>mine", [2, 1, (2, 3), 9])
    client = client_for(boss)

    def follow(page, text):
        [address] = html.fromstring(page.text).xpath(f"//main//a[contains(., '{text}')]/@href")
        return client.get(page.request["PATH_INFO"] * address.startswith("?") + address)

    system = follow(client.get(ROOT), "<b>mine")
    lemma = follow(system, "juger")
    assert lemma.text.count("<article") == 3
    assert "Not a sense of this lemma" in lemma.text
    assert follow(lemma, "1. Sens 1").text.count("<article") == 1
    table = SimpleUploadedFile("copy.csv", follow(system, "Download").getvalue())
    preview = client.post(f"{ROOT}import/", {"files": table}).url
    finished(client, client.post(preview, {"system": "copy"}))
    assert scores(decided, "copy") == scores(decided, "<b>mine") == (4, 1.5 / 4)
    client.post(follow(system, "Delete").request["PATH_INFO"], {"confirmed": "on"})
    assert [system.name for system in decided.systems.all()] == ["copy"]


def test_gold_that_systems_dispute_goes_to_review_and_stands(decided, judge):
    for name, answers in (("a", [2, 2, 1, 9, 4]), ("b", [2, 3, 1, 9, 4]), ("c", [1, 4, None, 9])):
        predict(decided, name, answers)
    client, items, before = client_for(judge), items_of(decided), gold(decided)
    assert client.get(f"{ROOT}against-the-gold/").text.count("<article") == 2
    sent = {"item": [item.pk for item in items]}
    said = [client.post(f"{ROOT}against-the-gold/", sent, follow=True).text for _try in range(2)]
    assert ("2 items were sent" in said[0], "0 items were sent" in said[1]) == (True, True)
    disputes = client.send("GET", "campaigns/verbs/disputes/?pile=review").json()["results"]
    assert {found["id"] for found in disputes} == {items[0].pk, items[2].pk}
    assert gold(decided) == before


def test_a_manager_is_told_where_sentences_go_and_can_name_no_address(
    decided, boss, server, settings
):
    client = client_for(boss)
    settings.LANGUAGE_MODELS = server.offered(key="sk-secret")
    page = client.get(f"{ROOT}ask/").text
    assert f"127.0.0.1:{server.server_port}" in page
    assert "will be sent" in page
    assert "sk-secret" not in page
    order = {"server": "local", "tokens": 50_000, "items": 3, "instructions": INSTRUCTIONS}
    for refused in (order, {**order, "server": server.url, "agreed": "on"}):
        assert client.post(f"{ROOT}ask/", refused).status_code == 200
    assert not Job.objects.filter(kind="ask_model").exists()
    report = finished(client, client.post(f"{ROOT}ask/", {**order, "agreed": "on"}))
    assert "The budget is spent" in report
    assert scores(decided, "local") == (3, 1)
    assert "How tiny was asked" in client.get(f"{ROOT}{decided.systems.get().pk}/").text
    assert 'value="local"' in client.get(f"{ROOT}ask/?system=local").text
