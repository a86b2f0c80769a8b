"""Why a lemma is hard, in a few plain sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from annotation.answers import MISSING_SENSE, OTHER_POS
from annotation.lab.pairs import confused_items
from annotation.lab.report import LemmaReport
from annotation.reports.wording import dominant_answer

# Annotators who agree this well, or a model that is right this often, find a lemma easy.
_EASY_KAPPA = 0.8
_EASY_SHARE = 0.85
# One pair of answers explains the disagreements if it is in this share of them, and in two.
_MAIN_SHARE = 0.4


def diagnose(report: LemmaReport) -> list[str]:
    """The annotators' trouble or, with no labels, the model's; then what may be missing."""
    shared = report.figures["items"]
    sentences = list(_of_annotators(report, shared) if shared else _of_the_model(report))
    if report.clusters:
        sentences.append(_("Some sentences stand apart from every sense, so one may be missing."))
    return sentences


def _of_annotators(report: LemmaReport, shared: int) -> Iterator[str]:
    agreement, items = report.material.agreement, report.material.items
    disputes = sum(item.disputed for item in items)
    if not disputes:
        yield _("The annotators have not disagreed on any item.")
        return
    yield _("The annotators disagree on %(some)d of %(all)d items.") % {
        "some": disputes,
        "all": shared,
    }
    answers, most = confused_items(items).most_common(1)[0]
    # As it is shown, or two lemmas at 0.80 would be judged differently.
    if round(report.kappa["value"] or 0, 2) >= _EASY_KAPPA:
        yield _("That is few: this lemma is not hard.")
    elif most >= max(2, _MAIN_SHARE * disputes):
        yield from _of_one_confusion(report, answers, most)
    elif disputes > 2:
        yield _("No one pair of senses is to blame: look at the guidelines, or for slips.")
    if answer := dominant_answer(report.figures, agreement.label_counts[report.lemma.name]):
        sentence = _("Sense %(sense)s takes most labels, which holds kappa down by itself.")
        yield sentence % {"sense": report.name(answer).number}


def _of_one_confusion(report: LemmaReport, answers: frozenset[str], items: int) -> Iterator[str]:
    values = {"count": items, **_numbers(report, answers)}
    if MISSING_SENSE in answers:
        yield _("On %(count)d of these, someone finds that a sense is missing.") % values
    elif OTHER_POS in answers:
        yield _("On %(count)d of these, someone sees another part of speech.") % values
    else:
        yield (
            _("On %(count)d of these, they hesitate between senses %(one)s and %(other)s.") % values
        )
    pair = next((pair for pair in report.pairs if answers == set(pair.senses)), None)
    if pair and not pair.thin:
        if pair.apart:
            yield _("Their sentences do differ, so a guideline may do more than a merge.")
        elif pair.likely:
            yield _("Their sentences are alike too: they may be one sense.")


def _of_the_model(report: LemmaReport) -> Iterator[str]:
    share = report.separability["value"]
    if share is None:
        if not report.gold:
            yield _("It is too early to tell: no item has two labels, or gold.")
        elif not report.result:
            yield _("No item has two labels, so only a model can tell whether this lemma is hard.")
        else:
            yield _("There are too few different answers to tell whether this lemma is hard.")
        return
    shares = {"share": 100 * share, "baseline": 100 * report.separability["baseline"]}
    sentence = _(
        "A model finds the gold of %(share).0f%% of the items, against %(baseline).0f%% for the "
        "commonest answer."
    )
    yield sentence % shares
    if report.pairs and report.pairs[0].likely:
        sentence = _("Senses %(one)s and %(other)s are used alike: they may be one sense.")
        yield sentence % _numbers(report, report.pairs[0].senses)
    elif share >= _EASY_SHARE:
        yield _("This lemma looks easy.")
    elif answers := _commonest_error(report):
        sentence = _("It most often mixes up senses %(one)s and %(other)s.")
        yield sentence % _numbers(report, answers)


def _commonest_error(report: LemmaReport) -> frozenset[str] | None:
    errors = Counter(
        frozenset((suspect.specimen.gold[0], suspect.rival))
        for suspect in report.suspects
        if suspect.score > 0 and suspect.rival
    )
    repeated = (answers for answers, count in errors.most_common() if count > 1)
    return next((answers for answers in repeated if answers.issubset(report.material.senses)), None)


def _numbers(report: LemmaReport, answers: Iterable[str]) -> dict[str, str]:
    one, other = sorted(map(report.name, answers), key=lambda name: name.place)
    return {"one": one.number, "other": other.number}
