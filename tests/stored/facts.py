"""What a stored site must still say. The queries may follow the models; the answers may not."""

import hashlib
import json
import re
import tempfile
from pathlib import Path

from annotation.gold.releases import frozen_gold
from annotation.models import Assignment, Item, Label, Prediction, Release, SortingStep, Vector
from senses.models import Sense
from tests.builders import command

_COEFFICIENTS = "observed", "cohen_kappa", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1"


def facts():
    overall = command("agreement", "demo")["overall"]
    labelled = Assignment.objects.exclude(label=None)
    decided = Item.objects.exclude(decision=None)
    return {
        "labels": _summary(Label.objects, "item__key", "annotator__username", "created_at"),
        "answers": _summary(labelled, "label_id", "label__answer", "label__sense__gloss"),
        "decisions": _summary(decided, "key", "decision__kind", "decision__answers"),
        "senses": _summary(Sense.objects, "key", "gloss", "retired"),
        "vectors": _summary(Vector.objects, "target", "data"),
        "units": _summary(Item.objects, "status", "unit__name"),
        "predictions": _summary(Prediction.objects, "system__name", "item__key", "answers"),
        "sortings": _summary(SortingStep.objects, "sorting__lemma", "places"),
        "agreement": {name: round(overall[name]["value"], 9) for name in _COEFFICIENTS},
        "releases": {release.name: _release(release) for release in Release.objects.all()},
        "pseudonyms": _pseudonyms(),
    }


def _summary(rows, *fields):
    values = list(rows.order_by("pk").values_list("pk", *fields))
    text = json.dumps(values, default=_as_text)
    return {"count": len(values), "sha256": hashlib.sha256(text.encode()).hexdigest()}


def _as_text(value):
    return value.isoformat() if hasattr(value, "isoformat") else bytes(value).hex()


def _release(release):
    # Opening it checks its file against the checksum.
    with frozen_gold(release) as (_dataset, sentences):
        items = sum(len(sentence.items) for sentence in sentences())
    return {"sha256": release.sha256, "items": items, "gold_items": release.gold_items}


def _pseudonyms():
    with tempfile.TemporaryDirectory() as folder:
        command("export", "demo", "--format", "jsonl", "--labels", "--out", folder)
        files = [path for path in Path(folder).rglob("*") if path.is_file()]
        text = "".join(path.read_text(encoding="utf-8") for path in files)
    return sorted(set(re.findall(r"annotator-[0-9a-f]{10}", text)))
