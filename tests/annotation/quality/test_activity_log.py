import re
from collections import Counter

from annotation.campaigns.members import add_member
from annotation.models import Role
from annotation.quality import activity_log
from annotation.quality.events import TITLES
from annotation.rules.event_log import log_event
from tests.annotation.adjudication.acts import disagree, finish, rule
from tests.builders import claim, client_for, label, label_all
from tests.data import ROOT

PAGE = "/campaigns/verbs/audit-log/"


def lines(user, query=""):
    """Follow the log to its end."""
    client, found = client_for(user), []
    while True:
        context = client.get(f"{PAGE}?{query}").context
        found += [line for line, *_shown in context["lines"]]
        if not (query := context["older"]):
            return found


def test_paging_gives_every_act_once_and_the_last_first(
    campaign, ann, bea, judge, boss, monkeypatch
):
    monkeypatch.setattr(activity_log, "LINES_A_PAGE", 7)
    label_all(campaign, ann)
    item = label_all(campaign, bea, lambda item: 1 if item.rank <= 4 else 2)[-1].item
    rule(judge, item, 3)
    rule(judge, item, action="undo")
    found = lines(boss)
    counts = {"labels": 20, "rulings": 2, "decisions": 4, "events": campaign.events.count()}
    assert Counter(source for source, _id in {line[:2] for line in found}) == counts
    assert len(found) == sum(counts.values())
    assert found == sorted(found, key=lambda line: line.act.at, reverse=True)
    assert [line.act.what for line in lines(boss, f"person={judge.pk}")] == ["Undone", "Decided"]
    assert len(lines(boss, f"source=labels&lemma={item.lemma_id}")) == 10


def test_the_log_is_blind_for_a_manager_who_annotates(campaign, ann, bea, judge, boss):
    add_member(campaign, boss, Role.ANNOTATOR, actor=None)
    for item in disagree(campaign, ann, bea)[4:6]:
        rule(judge, item, 1)
        log_event(campaign, judge, "item_dropped", lemma=item.lemma.name)
    assert {line.act.who for line in lines(boss)} == {None}
    assert lines(boss, f"lemma={campaign.lemmas.first().pk}") == []
    finish(campaign, boss, "aboutir")
    found = lines(boss)
    assert Counter(line.act.who for line in found if line.act.who) == Counter(
        ann=5, bea=5, judge=2, boss=1
    )
    assert {line.item.lemma.name for line in found if line.item} == {"aboutir"}


def test_the_log_is_for_managers_and_shows_text_as_text(campaign, ann, judge, boss):
    label(ann, claim(campaign, ann)[0], 2, comment="<b>sure</b>")
    assert client_for(judge).get(PAGE).status_code == 403
    page = client_for(boss).get(PAGE).text
    assert "2. Sens 2 de aboutir." in page
    assert "&lt;b&gt;sure" in page
    assert "user: ann" in page
    assert client_for(boss).get(f"{PAGE}?labels=x&person=-1").status_code == 200


def test_every_action_that_is_logged_has_a_title():
    sources = " ".join(path.read_text() for path in (ROOT / "annotation").rglob("*.py"))
    actions = set(re.findall(r'log_event\(\s*[\w.]+,\s*[\w.]+,\s*"(\w+)"', sources))
    assert len(actions) > 10
    assert actions <= set(TITLES)
