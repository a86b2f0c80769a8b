import csv
import gzip
import hashlib
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from statistics import fmean

import krippendorff
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.utils import translation
from scipy.stats import entropy
from sklearn.metrics import cohen_kappa_score

from annotation.exports import Dataset, GoldItem, GoldSentence, Options, Source
from annotation.exports.card_figures import agreement_section
from annotation.exports.snapshot import write_snapshot
from annotation.gold.paper.facts import count_facts
from annotation.gold.paper.methods import Paragraph
from annotation.gold.releases import frozen_gold
from annotation.models import Release
from annotation.reports.study import campaign_study
from annotation.suggestions.anchoring import measure_anchoring
from frontend.views.gold import releases as pages
from tests.annotation.audits.builders import make_audit
from tests.annotation.exports import version_1
from tests.annotation.gold.studies import kappa, studied
from tests.annotation.gold.test_pages import GOLD, unzipped_bytes
from tests.builders import client_for, command, label_all, make_text_campaign, run_jobs


def numbers(text):
    """All of a text's numbers but the years of its citations, in English notation."""
    text = re.sub(r", \d{4}\)", "", text).replace("−", "-")
    return [each.replace(",", ".") for each in re.findall(r"-?\d+(?:[.,]\d+)?", text)]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[0]: numbers(" ".join(row[1:])) for row in list(csv.reader(file))[1:]}


def blind_pairs(items):
    slots = (item.assignments.order_by("annotator") for item in items)
    return [
        (own[0].item.lemma.name, *(slot.blind_label.answer for slot in own))
        for own in slots
        if len(own) == 2
    ]


def followed(items):
    slots = [slot for item in items for slot in item.assignments.all()]
    guesses = [(slot.blind_label.answer, slot.claims.get().prediction) for slot in slots]
    return fmean(answer == guess for answer, guess in guesses if guess)


def test_every_number_equals_an_independent_computation(staffed, ann, bea, judge, tmp_path):
    campaign = studied(staffed, (ann, bea), judge, overlap_share=0.8)
    command("freeze", "verbs", "first")
    kit = "paper_kit", "verbs", "--release", "first", "--out", tmp_path
    assert "not stated for: verbs." in command(*kit)["lacks"][0]

    items = list(campaign.items.all())
    decided = [item for item in items if item.decision]
    gold = [item for item in decided if item.decision.answers != ["OTHER_POS"]]
    pairs, rows = blind_pairs(items), {}
    for lemma in "aboutir", "juger":
        senses = Counter(i.decision.answers[0] for i in gold if i.lemma.name == lemma).values()
        own = zip(*(pair[1:] for pair in pairs if pair[0] == lemma), strict=True)
        size, spread = sum(senses), entropy(list(senses), base=2)
        rows[lemma] = size, len(senses), 100 * max(senses) / size, spread, cohen_kappa_score(*own)
    _sizes, attested, _shares, entropies, _kappas = zip(*rows.values(), strict=True)
    commonest = sum(row[0] * row[2] for row in rows.values()) / len(gold)
    observed, overall = kappa(pairs)
    expected = ["{} {} {:.1f} {:.2f} {:.2f}".format(*row).split() for row in rows.values()]
    total = (
        f"{len(gold)} {fmean(attested):.2f} {commonest:.1f} {fmean(entropies):.2f} {overall:.2f}"
    )
    for language, last in ("en", "All"), ("fr", "Ensemble"):
        found = table(tmp_path / language / "lemmas.csv")
        assert found == {"aboutir": expected[0], "juger": expected[1], last: total.split()}
        assert numbers((tmp_path / language / "lemmas.tex").read_text().split("\\hline")[3]) == (
            total.split()
        )

    # Alpha within lemmas: the observed disagreement over the mean of what each lemma expects.
    expecting = 0
    for lemma in rows:
        own = [pair[1:] for pair in pairs if pair[0] == lemma]
        codes = {answer: n for n, answer in enumerate({answer for pair in own for answer in pair})}
        coded = [[codes[answer] for answer in side] for side in zip(*own, strict=True)]
        alone = krippendorff.alpha(coded, level_of_measurement="nominal")
        expecting += sum(one != other for one, other in own) / (1 - alone) / len(pairs)
    controls = blind_pairs(item for item in items if item.control)
    shown, withheld = (followed(i for i in items if i.control is side) for side in (False, True))
    kinds = Counter((item.decision.kind, item.lone) for item in gold)
    # The intervals' methods have their own tests: these must be those of the campaign's pages.
    interval = campaign_study(campaign, campaign.lemmas.all()).agreement.overall["cohen_kappa"]
    comparisons = measure_anchoring(campaign, campaign.lemmas.all()).comparisons
    gap = comparisons[0].difference
    paragraph = f"""
        {len(gold)} 2 {len(gold)} 3.50 {fmean(attested):.2f} {commonest:.1f}
        {len(items)} {len(pairs)} 2 {len(items) - len(pairs)} 1 2 40.0
        {len(pairs)} {100 * observed:.1f} {overall:.2f} 95 {interval["low"]:.2f}
        {interval["high"]:.2f} {1 - (1 - observed) / expecting:.2f}
        {cohen_kappa_score(*zip(*(pair[1:] for pair in pairs), strict=True)):.2f}
        {len(controls)} {kappa(controls)[1]:.2f}
        {100 * shown:.1f} {100 * withheld:.1f} {100 * (shown - withheld):.1f}
        95 {100 * gap["low"]:.1f} {100 * gap["high"]:.1f}
        {kinds["unanimous", False]} {kinds["unanimous", True]} {kinds["adjudicated", False]}
        {len(items) - len(gold)} {len(decided) - len(gold)} {len(items) - len(decided)}
    """
    for language in "en", "fr":
        assert numbers((tmp_path / language / "methods.txt").read_text()) == paragraph.split()
    assert list(table(tmp_path / "en/anchoring.csv").values())[1:] == [
        [f"{group[part]:z.2f}" for group in groups for part in ("value", "low", "high")]
        for groups in ((each.suggested, each.control, each.difference) for each in comparisons)
    ]

    with pytest.raises(CommandError, match="holds a kit"):
        command(*kit)


_ITEM = GoldItem("a", "filer", "VERB", 0, 1, answers=("1",), decision="unanimous")
_PROTOCOL = {"overlap": 1, "overlap_share": 1, "suggestions": "off", "control_share": 0.2}
_PROTOCOL |= {"annotators": 2, "labels": 2, "imported": 0, "simulated": 0, "with_suggestion": 0}
_DRAW = {"per_lemma": 50, "strata": "genre", "drop_repeats": False}
_NONE = {name: {"value": None} for name in ("observed", "cohen_kappa")}


@pytest.mark.parametrize(
    ("protocol", "decision", "english", "french", "untrue"),
    [
        ({}, "unanimous", "No automatic suggestion", "Aucune suggestion", "controls|ranking|κ"),
        ({"labels": 0}, "imported", "an imported dataset", "importé pour 1", "hides|suggestion"),
        ({"imported": 2}, "unanimous", "made elsewhere", "produites ailleurs", "hides|suggestion"),
        ({"imported": 1}, "unanimous", "1 was made elsewhere", "1 a été produite", "simulated"),
        ({"simulated": 2}, "unanimous", "2 simulated annotators", "2 annotateurs simulés", "gave"),
        ({"simulated": 1}, "unanimous", "annotators gave 1 of the 2", "simulés ont", "No figure"),
        ({"suggestions": "after"}, "unanimous", "after the annot", "après le premier", "No auto"),
        ({"suggestions": "shown"}, "unanimous", "No automatic", "Aucune suggestion", "ranking"),
        ({"with_suggestion": 1}, "unanimous", "For part of", "Pour une partie", "No automatic"),
        ({"draws": [_DRAW]}, "unanimous", "stratified by genre", "Jusqu’à 50", "Every"),
        (
            {"draws": [_DRAW, _DRAW | {"per_lemma": None}], "revisions": 1},
            *("adjudicated", "under different rules", "révisé au cours", "at random|unanimous"),
        ),
    ],
)
def test_the_paragraph_says_what_happened_and_no_more(protocol, decision, english, french, untrue):
    dataset = Dataset(
        *("verbs", "fr", Source("senses"), (Source("texts"),), ()),
        protocol=_PROTOCOL | {"draws": [], "revisions": 0} | protocol,
        agreement={"fine": {"overall": _NONE}},
    )
    item = _ITEM._replace(decision=decision, labels=(("x", "1", "1"), ("y", "1", "1")))
    facts = count_facts(dataset, lambda: iter([GoldSentence("x", (item,), "texts")]))
    assert english in (text := Paragraph(facts, "en").plain())
    assert not re.search(untrue, text)
    with translation.override("fr"):
        assert french in Paragraph(facts, "fr").plain()


def test_running_text_is_told_with_its_automatic_gold(staffed, ann, bea):
    campaign = staffed(make_text_campaign())
    for user in ann, bea:
        label_all(campaign, user)
    command("freeze", campaign.name, "v1")
    with frozen_gold(campaign.releases.get()) as gold:
        text = Paragraph(count_facts(*gold), "en").plain()
    automatic = campaign.items.filter(decision__kind="automatic").count()
    assert "in reading order" in text
    assert f"assigned automatically, for {automatic} item" in text


def test_the_paragraph_and_the_card_qualify_kappa_as_the_dashboard_does(staffed, ann, bea):
    campaign = staffed(make_text_campaign())
    label_all(campaign, ann)
    label_all(campaign, bea, lambda item: 1 + item.pk % 2)
    command("freeze", campaign.name, "v1")
    with frozen_gold(campaign.releases.get()) as gold:
        facts = count_facts(*gold)
    card = " ".join(agreement_section(facts.dataset, Options()))
    assert "5 of the 5 items are in lemmas with fewer than 5" in card
    text = Paragraph(facts, "en").plain()
    assert "too low, since 5 of these items are in lemmas that have fewer than 5." in text
    assert "extent" not in text

    facts.dataset.agreement["fine"]["extents"] = {"with_expression": 3, "differing": 2}
    english = Paragraph(facts, "en").plain()
    assert "whose annotators agree on the target’s extent" in english
    assert "3 were read by someone as part of a multiword expression" in english
    with translation.override("fr"):
        assert numbers(Paragraph(facts, "fr").plain()) == numbers(english)


def stored(campaign, content):
    file = default_storage.save("releases/v1.jsonl.gz", ContentFile(content))
    digest = hashlib.sha256(content).hexdigest()
    Release.objects.create(
        campaign=campaign, name="v1", file=file, sha256=digest, items=8, gold_items=8
    )


def test_a_release_of_0_1_0_has_a_kit_that_says_what_it_lacks(campaign, judge, monkeypatch):
    stored(campaign, gzip.compress((version_1.FOLDER / "first.jsonl").read_bytes()))
    client = client_for(judge)
    files = unzipped_bytes(client.post(f"{GOLD}releases/v1/paper/"))
    assert b"frozen by Polyseme 0.1.0" in files["ABOUT.txt"]
    assert "κ (Cohen, 1960) is 0.79" in files["en/methods.txt"].decode()
    assert "fr/agreement.pdf" in files
    assert not [name for name in files if "anchoring" in name]

    monkeypatch.setattr(pages, "_ITEMS_WITHOUT_A_JOB", 5)
    job_url = client.post(f"{GOLD}releases/v1/paper/").url
    run_jobs("paper_kit")
    link = re.search(rf'href="({GOLD}export/\d+/)"', client.get(job_url).text)[1]
    assert unzipped_bytes(client.get(link))["fr/methods.tex"] == files["fr/methods.tex"]
    with pytest.raises(CommandError, match="without comments or times"):
        command("export", "verbs", "--release", "v1", "--work", "--out", "never-written")
    with pytest.raises(CommandError, match="is an audit"):
        command("paper_kit", make_audit().name, "--release", "v1", "--out", "never-written")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_in_two_columns_whatever_the_names(staffed, ann, bea, judge, tmp_path):
    campaign = studied(staffed, (ann, bea), judge)
    command("freeze", "verbs", "plain")
    hostile = r"Sequoia }50% & #1_{ \input{x} $~^ «œ» ħ дом 猫"
    with frozen_gold(campaign.releases.get()) as (dataset, sentences), ContentFile(b"") as file:
        source = Source(hostile, hostile, hostile)
        renamed = [each._replace(corpus=hostile) for each in sentences()]
        lemmas = [hostile, "[a]", "*b", *(f"verbe{n}" for n in range(45))]
        items = tuple(_ITEM._replace(key=lemma, lemma=lemma) for lemma in lemmas)
        header = replace(dataset, inventory=source, corpora=(source,))
        write_snapshot(file, header, [*renamed, GoldSentence("x", items, hostile)])
        file.seek(0)
        stored(campaign, file.read())
    command("paper_kit", "verbs", "--release", "v1", "--out", tmp_path)

    article = tmp_path / "en/paper.tex"
    article.write_text(article.read_text().replace(r"\section", r"\nocite{inventory}\section"))
    latex = "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"
    for language, steps in ("en", [latex, ("bibtex", "paper"), latex, latex]), ("fr", [latex]):
        for step in steps:
            done = subprocess.run(step, cwd=tmp_path / language, capture_output=True, check=False)
            assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
    log = (tmp_path / "en/paper.log").read_text(errors="replace")
    assert not re.findall(r"undefined|Float too large|Overfull .* in alignment", log)
    assert (tmp_path / "en/paper.bbl").read_text().count("\\bibitem") == 6
