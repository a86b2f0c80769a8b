"""Names, numbers and plain-words explanations, in the reader's language."""

from collections.abc import Mapping

from django.utils.formats import get_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.agreement import Figures, Statistic

TITLES = {
    "observed": gettext_lazy("Observed agreement"),
    "cohen_kappa": gettext_lazy("Cohen’s kappa"),
    "fleiss_kappa": gettext_lazy("Fleiss’ kappa"),
    "krippendorff_alpha": gettext_lazy("Krippendorff’s alpha"),
    "gwet_ac1": gettext_lazy("Gwet’s AC1"),
}

_DOMINANT_SHARE = 2 / 3
_LOW_KAPPA = 0.6
_PUZZLING_GAP = 0.25
# On fewer shared items, a lemma's own chance agreement is mostly an echo of those items.
_FEWEST_ITEMS = 5


def decimal(number: float) -> str:
    return f"{number:z.2f}".replace(".", get_format("DECIMAL_SEPARATOR")).replace("-", "−")


def bounds(statistic: Statistic) -> str:
    """The interval of a statistic that has a value."""
    low, high = statistic["low"], statistic["high"]
    assert low is not None
    assert high is not None
    separator = ", " if get_format("DECIMAL_SEPARATOR") == "." else " ; "
    return f"[{decimal(low)}{separator}{decimal(high)}]"


def estimate(statistic: Statistic) -> SafeString:
    """The value with its interval, or the reason, as HTML."""
    if statistic["value"] is None:
        return format_html('<small class="reason">{}</small>', statistic["reason"])
    return format_html("{} <small>{}</small>", decimal(statistic["value"]), bounds(statistic))


def small_lemmas(lemmas: Mapping[str, Figures]) -> dict[str, int] | None:
    """Counts of items, if the overall figures rest on lemmas too small to take chance from."""
    sizes = [figures["items"] for figures in lemmas.values() if figures["items"]]
    few = sum(size for size in sizes if size < _FEWEST_ITEMS)
    if len(sizes) < 2 or 2 * few < sum(sizes):
        return None
    return {"few": few, "all": sum(sizes), "fewest": _FEWEST_ITEMS}


def small_lemmas_note(lemmas: Mapping[str, Figures]) -> str:
    if not (counts := small_lemmas(lemmas)):
        return ""
    note = _(
        "%(few)d of the %(all)d items are in lemmas with fewer than %(fewest)d shared items. "
        "Chance is taken within each lemma, from those same items, so kappa and alpha tend to be "
        "too low. Quote observed agreement until the lemmas have more items."
    )
    return note % counts


def dominant_answer(figures: Figures, counts: Mapping[str, int]) -> str | None:
    """Return the answer that is so common that it holds a lemma's kappa down, if there is one."""
    observed, kappa = figures["observed"]["value"], figures["cohen_kappa"]["value"]
    if observed is None:
        return None
    answer = max(counts, key=counts.__getitem__)
    misleading = kappa is None or kappa < min(_LOW_KAPPA, observed - _PUZZLING_GAP)
    return (
        answer if misleading and counts[answer] >= _DOMINANT_SHARE * sum(counts.values()) else None
    )


def explain_dominance(figures: Figures, counts: Mapping[str, int], sense: str) -> str:
    """Say why kappa is low or undefined when the sense named `sense` takes most labels."""
    shares = [count / sum(counts.values()) for count in counts.values()]
    if len(shares) == 1:
        return _(
            "Every label is sense %(sense)s, so the annotators always agree. Kappa asks how much "
            "better they do than chance, and with one sense chance is always right too: there is "
            "no kappa, and nothing is wrong."
        ) % {"sense": sense}
    return _(
        "Sense %(sense)s takes %(share).0f%% of the labels, so two people who guessed at these "
        "rates would already agree %(chance).0f%% of the time. The annotators agree "
        "%(observed).0f%% of the time, and kappa credits only the difference. So it rests on "
        "the few items of the rarer senses: read those before changing the guidelines. "
        "Gwet’s AC1, which a dominant sense does not pull down, is %(ac1)s."
    ) % {
        "sense": sense,
        "share": 100 * max(shares),
        "chance": 100 * sum(share**2 for share in shares),
        "observed": 100 * figures["observed"]["value"],
        "ac1": decimal(figures["gwet_ac1"]["value"]),
    }
