"""An audit's report: precision, what it rests on, and the judges' agreement."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.audits.precision import UNSETTLED, Judged, Outcome, outcome_of, precision_figures
from annotation.models import Audit, Campaign, CampaignLemma, Item
from annotation.reports.study import campaign_study
from core.errors import ConflictError

# Fixed, so that two audits can be compared, and narrower where taggers put most of their tags.
_BAND_EDGES = (0.0, 0.5, 0.7, 0.9, 1.0)


def audit_of(campaign: Campaign) -> Audit:
    if not campaign.is_audit:
        raise ConflictError(_("“%(name)s” is not an audit.") % {"name": campaign.name})
    return campaign.audit


def audit_report(campaign: Campaign, lemmas: QuerySet[CampaignLemma]) -> dict[str, Any]:
    """The report on these lemmas, which are those that the reader may see."""
    audit = audit_of(campaign)
    rows = Item.objects.filter(lemma__in=lemmas).order_by("rank")
    columns = rows.values_list("lemma__name", "tag_confidence", "status", "decision__answers")
    items = [Judged(*row[:2], outcome_of(*row[2:])) for row in columns.iterator()]
    by_lemma: dict[str, list[Judged]] = defaultdict(list)
    for item in items:
        by_lemma[item.lemma].append(item)
    weights = _weights(audit, items)
    study = campaign_study(campaign, lemmas)
    report = {
        "tagger": audit.tagger,
        "origin": "model-labelled",
        "sampling": {
            "tags": audit.tags,
            "items": campaign.items.count(),
            **{name: getattr(audit, name) for name in ("sample", "per_lemma", "seed")},
        },
        "overall": precision_figures(items, weights),
        "unweighted": precision_figures(items, {}) if weights else None,
        "lemmas": {
            lemma: {"tags": audit.tags_by_lemma[lemma], **precision_figures(of_lemma, {})}
            for lemma, of_lemma in by_lemma.items()
        },
        "confidence": [
            {"at_least": low, "below": high, **precision_figures(band, weights)}
            for (low, high), band in _bands(items)
        ],
        # Correct means the same for every lemma, and a lemma may well have a single item.
        "agreement": study.agreement.pooled,
        "hidden_lemmas": study.hidden_lemmas,
    }
    return report | {"caveats": list(_caveats(report))}


def _weights(audit: Audit, items: Sequence[Judged]) -> dict[str, float]:
    """How many of its lemma's tags each item stands for; none if the sample is uniform."""
    if audit.per_lemma is None:
        return {}
    drawn = Counter(item.lemma for item in items)
    weights = {lemma: audit.tags_by_lemma[lemma] / count for lemma, count in drawn.items()}
    return weights if len(set(weights.values())) > 1 else {}


def _bands(items: Sequence[Judged]) -> list[tuple[tuple[float | None, ...], list[Judged]]]:
    """The bands that have an item, then the items with no confidence, if others have one.

    Unsettled tags are in none: the band of a last dispute would show to its adjudicator.
    """
    bands: dict[int, list[Judged]] = defaultdict(list)
    unknown = []
    for item in (item for item in items if item.outcome not in UNSETTLED):
        if item.confidence is None:
            unknown.append(item)
        else:
            bands[bisect_right(_BAND_EDGES[1:-1], item.confidence)].append(item)
    found = [(_BAND_EDGES[index : index + 2], bands[index]) for index in sorted(bands)]
    return [*found, ((None, None), unknown)] if found and unknown else [*found]


def _caveats(report: dict[str, Any]) -> Iterator[str]:
    """What a reader must know before quoting the precision."""
    left_out = report["overall"]["left_out_reasons"]
    if count := report["hidden_lemmas"]:
        yield _("Lemmas left out because the reader may still label them: %(number)s.") % {
            "number": count
        }
    if count := left_out[Outcome.AWAITING]:
        yield _(
            "Tags that still await a judgement: %(count)d. Work goes lemma by lemma, so those "
            "judged so far are not a random sample."
        ) % {"count": count}
    if count := left_out[Outcome.DISPUTED]:
        yield _(
            "Disputes not yet settled: %(count)d. They are the doubtful cases, so leaving them "
            "out may bias the precision."
        ) % {"count": count}
    if count := left_out[Outcome.EXCLUDED] + left_out[Outcome.DROPPED]:
        yield _(
            "Tags excluded by an adjudicator or dropped by a manager: %(count)d. They count "
            "neither for nor against the tagger."
        ) % {"count": count}
    if report["unweighted"]:
        yield _(
            "The sample was drawn lemma by lemma, so it is not uniform. Precision is weighted by "
            "each lemma's number of tags, which widens its interval."
        )
