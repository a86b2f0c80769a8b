from xml.etree import ElementTree

import pytest

from annotation.adjudication.decisions import Verdict, decide
from annotation.campaigns.members import add_member, finish_lemma
from annotation.models import Job, LabResult, Role
from annotation.revisions.applying import apply_revision
from annotation.revisions.drafting import draft_merge
from core.errors import PolysemeError
from senses.models import Sense
from tests.annotation.lab.campaigns import wrong_item
from tests.annotation.revisions.acts import Manager, newer_dump
from tests.builders import client_for, key, member, run_jobs
from tests.tabs import Tab, browser_of

INDEX = "/campaigns/verbs/lab/"


def address(campaign, name="aboutir"):
    return f"{INDEX}{campaign.lemmas.get(name=name).pk}/"


def text(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return response.getvalue().decode()


def compute(client, url):
    assert client.post(f"{url}compute/").url == url
    run_jobs("sense_lab")


def test_with_no_worker_the_page_says_so_and_shows_what_needs_no_model(campaign, boss):
    page = text(client_for(boss), address(campaign))
    assert "No worker is running" in page
    assert "3 items were given both." in page
    assert "Preview the merge" in page
    assert 'id="marks"' not in page
    assert "sentences not read yet" in page
    assert "too few sentences" not in page


def test_with_no_model_the_page_says_so(campaign, judge, monkeypatch):
    def refuse(*model):
        raise PolysemeError("No such model.")

    monkeypatch.setattr("annotation.suggestions.vectors._load_encoder", refuse)
    client = client_for(judge)
    compute(client, address(campaign))
    page = text(client, address(campaign))
    assert "The model could not be loaded or run." in page
    assert "3 items were given both." in page


def test_one_job_computes_every_lemma_by_every_method_and_the_hardest_comes_first(campaign, judge):
    client = client_for(judge)
    compute(client, INDEX)
    assert LabResult.objects.count() == 2 * 4
    assert "2 lemmas have been computed." in text(client, f"/jobs/{Job.objects.get().pk}/")
    rows = client.get(INDEX).context["rows"]
    assert [report.lemma.name for report, _diagnosis in rows] == ["aboutir", "juger"]
    for query in ("", "?decomposition=robust&removal=map&order=gap", "?removal=x&order=senses"):
        page = text(client, address(campaign) + query)
        assert 'id="marks"' in page
        assert "Compute" not in page


def test_figures_and_methods_are_folded_away_until_the_address_names_one(campaign, judge):
    compute(client_for(judge), address(campaign))
    folded = "//details[contains(@class, 'reading-help')][not(@open)]"
    for query, count in (("", 3), ("?removal=x", 3), ("?removal=map", 0)):
        page = Tab(browser_of(judge), address(campaign) + query).page
        assert len(page.xpath(f"{folded}//select")) == count
        assert bool(page.xpath(f"{folded}//dl[@class='evidence']")) == bool(count)
    readings = page.xpath("//dl[@class='facts small']/dt[.='Their sentences']/../dd[1]/text()")
    assert readings[0] == "The model can hardly tell them apart."
    assert "The model tells them apart." in readings[1:]


def test_a_result_is_stale_once_its_own_lemma_changes_and_outlives_a_merge(campaign, boss):
    client = client_for(boss)
    compute(client, INDEX)
    senses = [key("aboutir", 1), key("aboutir", 2)]
    lemma = campaign.lemmas.get(name="aboutir")
    apply_revision(member(campaign, boss), draft_merge(lemma, senses, "Mener."))

    assert "Compute again" not in text(client, address(campaign, "juger"))
    page = text(client, address(campaign))
    assert "Compute again" in page
    assert senses[0] not in page
    assert "too few sentences" not in page
    compute(client, address(campaign))
    assert "Compute again" not in text(client, address(campaign))


def test_findings_stay_with_their_senses_when_a_move_changes_the_keys(campaign, boss):
    client = client_for(boss)
    compute(client, address(campaign))

    def found():
        report = client.get(address(campaign)).context["report"]
        glosses = {key: name.gloss for key, name in report.names.items()}
        pairs = {frozenset(map(glosses.get, pair.senses)): pair.gap for pair in report.pairs}
        return pairs, [(each.specimen.item, glosses[each.rival]) for each in report.likely_wrong]

    before = found()
    assert before[1][0] == (wrong_item().pk, "Sens 3 de aboutir.")
    Manager(campaign, boss).move(newer_dump(aboutir=(3, 1, 2)))
    assert found() == before
    # As release 0.1.0 stored them.
    LabResult.objects.update(senses_version=None)
    pairs, suspects = found()
    assert (set(pairs.values()), suspects) == ({None}, [])


def test_adjudicate_opens_the_suspect_itself_for_those_who_may_decide_it(campaign, judge, ann):
    compute(client_for(judge), address(campaign))
    page = Tab(browser_of(judge), address(campaign)).press("Send to the adjudicator")
    link = "//article//a[text()='Adjudicate']/@href"
    assert page.page.xpath(link)[0].endswith(f"&item={wrong_item().pk}")

    add_member(campaign, ann, Role.ADJUDICATOR, actor=None)
    finish_lemma(member(campaign, ann), wrong_item().lemma)
    page = Tab(browser_of(ann), address(campaign))
    assert "waits for an adjudicator" in page.text
    assert not page.page.xpath(link)


def test_suspect_gold_is_sent_once_and_stands_until_it_is_decided(campaign, judge):
    client, item = client_for(judge), wrong_item()
    elsewhere = campaign.items.filter(lemma__name="juger").first()
    for _again in range(2):
        client.post(f"{address(campaign)}refer/", {"item": [item.pk, elsewhere.pk, "x"]})

    def to_review():
        pile = client.send("GET", "campaigns/verbs/disputes/?pile=review").json()["results"]
        return [(row["id"], row["decision"]["labels"]) for row in pile]

    assert to_review() == [(item.pk, [key("aboutir", 1)])]
    assert campaign.events.filter(action="gold_referred").count() == 1
    decide(adjudicator=judge, item_id=item.pk, verdict=Verdict((key("aboutir", 3),)))
    assert to_review() == []


def test_gold_that_an_adjudicator_has_confirmed_is_said_to_be(campaign, judge):
    client = client_for(judge)
    compute(client, address(campaign))
    assert "adjudicated" not in text(client, address(campaign))
    decide(adjudicator=judge, item_id=wrong_item().pk, verdict=Verdict((key("aboutir", 1),)))
    assert "adjudicated" in text(client, address(campaign))


@pytest.mark.parametrize("route", ["", "map.svg", "compute/", "refer/"])
def test_a_lemma_is_closed_to_a_manager_who_may_still_label_it(campaign, ann, judge, route):
    compute(client_for(judge), INDEX)
    add_member(campaign, ann, Role.MANAGER, actor=None)
    finish_lemma(member(campaign, ann), campaign.lemmas.get(name="juger"))
    client = client_for(ann)
    call = client.post if route.endswith("/") else client.get
    assert call(address(campaign) + route).status_code in (403, 404)
    assert call(address(campaign, "juger") + route).status_code in (200, 302)
    assert "aboutir" not in text(client, INDEX)


def test_the_downloaded_map_is_an_svg_in_which_a_gloss_stays_text(campaign, judge):
    Sense.objects.filter(key=key("aboutir", 1)).update(gloss="<script>a\x0b& b</script>")
    client = client_for(judge)
    compute(client, address(campaign))
    response = client.get(f"{address(campaign)}map.svg", headers={"Accept-Language": "fr"})
    svg = ElementTree.fromstring(response.getvalue())
    assert "<script>a & b</script>" in "".join(svg.itertext())
    assert len(svg.findall(".//{*}circle")) == 3
    assert len({path.get("d") for path in svg.findall(".//{*}path")}) == 4
    assert "<script>a" not in text(client, address(campaign))
