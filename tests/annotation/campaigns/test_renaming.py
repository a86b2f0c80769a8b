import pytest
from django.core.management import CommandError
from django.test import Client

from annotation.models import FormerName, LoginAttempt
from tests.builders import client_for, command, key, label_all, make_campaign
from tests.tabs import Tab, browser_of

PAGES = {
    "campaign": "/campaigns/{}/rules/",
    "corpus": "/corpora/{}/",
    "inventory": "/inventories/{}/",
}


@pytest.mark.parametrize("kind", PAGES)
def test_the_old_name_goes_on_working_until_it_is_given_up(campaign, boss, kind):
    client, page = browser_of(boss), PAGES[kind]
    form = Tab(client, page.format("verbs") + "rename/")
    assert form.press("Save", name="verbes").address == page.format("verbes")
    assert "Its name is now “verbes”" in form.press("Save", name="other").text
    assert "verbes" in client.get(page.format("verbs")).text
    with pytest.raises(CommandError, match="former name"):
        command("rename", kind, make_campaign("other").name, "verbs")
    Tab(client, page.format("verbs") + "rename/").press("Save", forget="verbs")
    assert client.get(page.format("verbs")).status_code == 404
    assert command("rename", kind, "other", "verbs")["name"] == "verbs"


def test_a_name_can_be_taken_back_but_not_from_another(campaign):
    make_campaign("nouns")
    for name in ("nouns", "a/b"):
        with pytest.raises(CommandError, match=r"is taken|no slash"):
            command("rename", "campaign", "verbs", name)
    for name in ("verbes", "verbs"):
        command("rename", "campaign", "verbs", name)
    campaign.refresh_from_db()
    assert (campaign.name, campaign.former_names) == ("verbs", ["verbes"])


def test_renaming_everything_changes_no_release_pseudonym_or_import(
    campaign, ann, bea, stranger, tmp_path
):
    def exported(name, *options):
        command(
            "export", "verbs", "--format", "jsonl", "--labels", "--out", tmp_path / name, *options
        )
        return {file.name: file.read_text() for file in (tmp_path / name).rglob("*.*")}

    item = campaign.items.first()
    table = tmp_path / "labels.csv"
    table.write_text(
        f"occurrence,lemma,annotator,label\n{item.key},aboutir,zoe,{key('aboutir', 1)}\n"
    )
    command("import_labels", "verbs", table)
    for user in (ann, bea):
        label_all(campaign, user)
    command("freeze", "verbs", "v1")
    frozen, live = exported("a", "--release", "v1"), exported("b")
    for kind in PAGES:
        command("rename", kind, "verbs", f"new {kind}")
    for name in ("ann", "zoe"):
        command("rename", "account", name, f"{name}.b")

    assert exported("c", "--release", "v1") == frozen
    again = exported("d")
    assert "10 from new corpus" in again["README.md"]
    assert again["new-campaign.jsonl"].replace("new corpus", "verbs") == live["verbs.jsonl"]
    report = command("import_labels", "verbs", table)
    assert (report["labels"], report["accounts"]) == (0, {"zoe": "zoe.b"})
    for user, status in ((ann, 200), (stranger, 404)):
        assert client_for(user).send("GET", "campaigns/verbs/progress/").status_code == status


def test_an_account_keeps_its_old_name_until_it_is_erased(ann, bea, root):
    page = Tab(browser_of(root), f"/accounts/{ann.pk}/rename/")
    assert "Another account has the name" in page.press("Save", name="BEA").text
    page.press("Save", name="anne")
    with pytest.raises(CommandError, match="or had it"):
        command("rename", "account", "bea", "Ann")
    for name in ("ann", "anne"):
        Client().post("/login/", {"username": name, "password": "wrong"})
    assert len(set(LoginAttempt.objects.values_list("name"))) == 1
    assert Client().post("/login/", {"username": "ann", "password": "ann's password"}).url == "/"
    command("erase_account", "ann", "--yes")
    assert not FormerName.objects.exists()
