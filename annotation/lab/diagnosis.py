"""Why a lemma is hard, in a few plain sentences."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.answers import MISSING_SENSE, OTHER_POS
from annotation.lab.pairs import Pair, confused_items
from annotation.lab.report import LIKELY_DUPLICATE, LemmaReport
from annotation.reporting.wording import dominant_answer

# Annotators who agree this well, or a model that is right this often, find a lemma easy.
_EASY_KAPPA = 0.8
_EASY_SHARE = 0.85
# One pair of answers explains the disagreements if it is in this share of them, and in two.
_MAIN_SHARE = 0.4
_CLEAR_GAP = 1.6


def diagnose(report: LemmaReport) -> list[str]:
    """The annotators' trouble or, with no labels, the model's; then what may be missing."""
    shared = report.material.agreement.overall["items"]
    sentences = list(_of_annotators(report, shared) if shared else _of_the_model(report))
    if report.clusters:
        count = len(report.clusters[0].members)
        sentences.append(
            ngettext(
                "A group of %(count)d sentence is far from every sense, so one may be missing.",
                "A group of %(count)d sentences is far from every sense, so one may be missing.",
                count,
            )
            % {"count": count}
        )
    return sentences


def _of_annotators(report: LemmaReport, shared: int) -> Iterator[str]:
    agreement, items = report.material.agreement, report.material.items
    disputes = sum(item.disputed for item in items)
    if not disputes:
        yield _("The annotators have not disagreed on any item.")
        return
    counts = {"disputes": disputes, "shared": shared}
    if (report.kappa["value"] or 0) >= _EASY_KAPPA:
        yield (
            _("It is not hard: the annotators disagree on %(disputes)d of %(shared)d items.")
            % counts
        )
        return
    yield _("The annotators disagree on %(disputes)d of %(shared)d items.") % counts
    answers, most = confused_items(items).most_common(1)[0]
    if most >= max(2, _MAIN_SHARE * disputes):
        yield from _of_one_confusion(report, answers, most)
    elif disputes > 2:
        yield _("No one pair of senses is to blame: look at the guidelines, or for slips.")
    if answer := dominant_answer(agreement.overall, agreement.label_counts[report.lemma.name]):
        yield _("Sense %(sense)s takes most labels, which holds kappa down by itself.") % {
            "sense": report.name(answer).number
        }


def _of_one_confusion(report: LemmaReport, answers: frozenset[str], items: int) -> Iterator[str]:
    values = {"count": items, **_numbers(report, answers)}
    if MISSING_SENSE in answers:
        yield _("On %(count)d of these, one of them finds that a sense is missing.") % values
    elif OTHER_POS in answers:
        yield _("On %(count)d of these, one of them sees another part of speech.") % values
    else:
        yield _("On %(count)d of these, they hesitate between %(one)s and %(other)s.") % values
        pair = next((pair for pair in report.pairs if answers == set(pair.senses)), None)
        yield from _of_the_sentences(pair) if pair else ()


def _of_the_sentences(pair: Pair) -> Iterator[str]:
    if pair.gap is None or pair.thin:
        return
    if pair.gap >= _CLEAR_GAP:
        yield _(
            "The sentences of these two senses differ, so a guideline may do more than a merge."
        )
    else:
        yield _("The sentences of these two senses are alike too: they may be one sense.")


def _of_the_model(report: LemmaReport) -> Iterator[str]:
    share = report.separability["value"]
    if share is None:
        yield (
            _("There are not enough answers yet to tell whether this lemma is hard.")
            if (report.result or not report.gold)
            else _("No item has two labels, so only a model can tell whether this lemma is hard.")
        )
        return
    shares = {"share": 100 * share, "baseline": 100 * report.separability["baseline"]}
    if share >= _EASY_SHARE:
        yield _("It looks easy: a model finds the gold of %(share).0f%% of the items.") % shares
    else:
        yield (
            _(
                "A model finds the gold of %(share).0f%% of the items, where always choosing the "
                "commonest answer finds %(baseline).0f%%."
            )
            % shares
        )
    if report.pairs and report.pairs[0].score >= LIKELY_DUPLICATE:
        yield _("Senses %(one)s and %(other)s are used alike: they may be one sense.") % _numbers(
            report, report.pairs[0].senses
        )


def _numbers(report: LemmaReport, answers: Iterable[str]) -> dict[str, str]:
    one, other = sorted(map(report.name, answers), key=lambda name: name.place)
    return {"one": one.number, "other": other.number}
