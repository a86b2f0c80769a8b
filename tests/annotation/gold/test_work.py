import json
from collections import defaultdict
from statistics import fmean, median

import pytest
from django.core.management import CommandError

from annotation.revisions.drafting import draft_merge
from annotation.suggestions.anchoring import measure_anchoring
from tests.annotation.adjudication.acts import rule
from tests.annotation.exports.gold import csv_rows
from tests.annotation.gold.studies import kappa, studied
from tests.annotation.gold.test_pages import GOLD, both, unzipped  # noqa: F401
from tests.annotation.gold.test_releases import revise
from tests.builders import claim, client_for, command, key, label


def anchoring_from(folder, control):
    """One group's figures, by the recipe of docs/formats.md."""
    items = {row["occurrence"]: row for row in csv_rows(folder / "items.csv")}
    seconds, first, counted = defaultdict(float), {}, defaultdict(dict)
    for row in csv_rows(folder / "labels.csv"):
        item, slot = items[row["occurrence"]], (row["occurrence"], row["annotator"])
        seconds[slot] += int(row["milliseconds"] or 0) / 1000
        if row["blind_label"]:
            first[slot] = row["label"]
        is_last = item["suggestions"] == "after" and row["sent_back"] == "0"
        today = row["current_label" if is_last else "blind_label"]
        if today and row["model_answer"] and item["control"] == control:
            counted[slot[0]][slot[1]] = row | {"today": today, "slot": slot, "gold": item["gold"]}
    rows = [row for own in counted.values() for row in own.values()]
    pairs = [
        (items[name]["lemma"], *(own[who]["today"] for who in sorted(own)))
        for name, own in counted.items()
    ]
    times = [fmean(seconds[row["slot"]] for row in own.values()) for own in counted.values()]
    judged = [row for row in rows if row["gold"] and row["carried"] == "0"]
    differed = [row for row in rows if first[row["slot"]] != row["model_answer"]]
    return (
        [fmean(row["label"] == row["model_answer"] for row in rows), *kappa(pairs), median(times)],
        fmean(row["model_answer"] in row["gold"].split() for row in judged),
        fmean(row["label"] == row["model_answer"] for row in differed),
    )


@pytest.mark.parametrize("mode", ["shown", "after"])
def test_the_anchoring_analysis_is_redone_from_an_export(staffed, ann, bea, judge, tmp_path, mode):
    campaign = studied(staffed, (ann, bea), judge, suggestions=mode)
    revise(
        campaign, draft_merge(campaign.lemmas.get(name="juger"), [key("juger", n) for n in "12"])
    )
    campaign.refresh_from_db()
    live = command("export", "verbs", "--work", "--out", tmp_path / "live")["files"]
    (suggested, _accuracy, swayed), (control, accuracy, _swayed) = (
        anchoring_from(tmp_path / "live" / "work", group) for group in "01"
    )

    measured = measure_anchoring(campaign, campaign.lemmas.all())
    assert suggested == pytest.approx([each.suggested["value"] for each in measured.comparisons])
    assert control == pytest.approx([each.control["value"] for each in measured.comparisons])
    assert accuracy == pytest.approx(measured.model_accuracy["value"])
    if mode == "after":
        assert swayed == pytest.approx(measured.swayed["value"])
        command("freeze", "verbs", "v1")
        frozen = command("export", "verbs", "--work", "--release", "v1", "--out", tmp_path)["files"]
        names = [name for name in live if name.startswith("work/")]
        assert [frozen[name] for name in names] == [live[name] for name in names] != []


def test_what_people_wrote_leaves_only_on_request(campaign, ann, bea, judge, tmp_path):
    [slot], [other] = claim(campaign, ann), claim(campaign, bea)
    ranking = [{"key": key("aboutir", 1), "probability": 0.5}]
    slot.claims.update(suggestion=ranking)
    label(ann, slot, "MISSING_SENSE", unsure=True, comment='=Ask\n"Zoé"', proposed_gloss="Finir.")
    label(ann, slot, 2)
    label(bea, other, 1)
    rule(judge, slot.item, 1, reason="Zoé agrees.")

    plain = command("export", "verbs", "--labels", "--out", tmp_path)
    assert not any("Zoé" in (tmp_path / name).read_text("utf-8") for name in plain["files"])
    assert plain["warnings"] == []
    [warning] = command("export", "verbs", "--work", "--out", tmp_path)["warnings"]
    assert "may name people" in warning
    assert "may name people" in (tmp_path / "README.md").read_text("utf-8")
    [said] = [row for row in csv_rows(tmp_path / "work/labels.csv") if row["comment"]]
    assert (said["comment"], said["unsure"], said["proposed_gloss"], said["current_label"]) == (
        *('\'=Ask\n"Zoé"', "1", "Finir.", ""),
    )
    assert json.loads(said["shown"]) == ranking
    assert said["annotator"] in (tmp_path / "labels/labels.csv").read_text("utf-8")
    [ruling] = csv_rows(tmp_path / "work/decisions.csv")
    assert (ruling["reason"], ruling["adjudicator"][:12]) == ("Zoé agrees.", "adjudicator-")
    with pytest.raises(CommandError, match="fine level"):
        command("export", "verbs", "--work", "--level", "coarse", "--out", tmp_path)


def test_no_work_leaves_of_a_lemma_that_one_may_still_label(both):  # noqa: F811
    files = unzipped(client_for(both).post(f"{GOLD}export/", {"format": "csv", "with_work": "on"}))
    work = files["work/labels.csv"] + files["work/items.csv"]
    assert "aboutir" not in work
    assert files["work/labels.csv"].count(",juger,") == 10
