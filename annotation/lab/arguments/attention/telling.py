"""Each study of attention as a chart, and a sentence that says what it shows."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from annotation.agreement import Statistic
from annotation.lab.arguments.frames import function_name
from annotation.reports.charts import interval_chart

Report = dict[str, Any]


class Finding(NamedTuple):
    """With no chart, `sentence` says why."""

    sentence: str
    chart: str = ""


def findings(report: Report) -> dict[str, Finding]:
    return {"classifier": _classifier(report["classifier"]), "heads": _heads(report["heads"])}


def _classifier(study: Report) -> Finding:
    if study["reason"] or not study["shares"]:
        return Finding(study["reason"] or _("No item with gold has an argument in its parse."))
    shares, accuracy = study["shares"], study["accuracy"]
    if _above(shares["arguments"], shares["same_pos"]):
        verdict = _("It looks at arguments more than at other words, even of their part of speech.")
    elif _above(shares["arguments"], shares["other_words"]):
        verdict = _(
            "It looks at arguments more than at other words, maybe for their part of speech."
        )
    else:
        verdict = _("It does not clearly look at arguments more than at other words.")
    if (accuracy["attention"]["value"] or 0) <= (accuracy["most_frequent_sense"]["value"] or 0):
        verdict = _("It does no better than the most frequent sense, so its attention says little.")
    figures = _(
        "The classifier gives %(arguments)s of its attention to arguments, and %(other_words)s to "
        "as many other words. It finds %(attention)s of the senses; with even attention it would "
        "find %(bag_of_words)s, and the most frequent sense is right on %(most_frequent_sense)s."
    ) % {name: _percent(figure) for name, figure in (shares | accuracy).items()}
    rows = [
        (_("arguments"), shares["arguments"]),
        (_("same parts of speech"), shares["same_pos"]),
        (_("as many other words"), shares["other_words"]),
    ]
    return Finding(f"{verdict} {figures}", interval_chart(_("Share of the attention"), rows))


def _heads(study: Report) -> Finding:
    if study["reason"]:
        return Finding(study["reason"])
    rows = []
    for row in study["relations"]:
        rows += [
            (_("%(relation)s: head %(head)s") % row, row["head_accuracy"]),
            (_("%(relation)s: position %(position)+d") % row, row["position_accuracy"]),
        ]
        if row["accuracy_elsewhere"]:
            rows.append((_("%(relation)s: head, elsewhere") % row, row["accuracy_elsewhere"]))
    chart = interval_chart(_("How often the argument is found"), rows)
    ahead = [r for r in study["relations"] if _above(r["head_accuracy"], r["position_accuracy"])]
    if not ahead:
        return Finding(
            _("No head clearly finds a relation better than a fixed position does."), chart
        )
    best = max(ahead, key=lambda r: r["head_accuracy"]["low"] - r["position_accuracy"]["high"])
    sentence = _(
        "Head %(head)s follows the relation “%(name)s”: it finds that word %(head_accuracy)s of "
        "the time, against %(position_accuracy)s for the best fixed position, and "
        "%(accuracy_elsewhere)s when the word is elsewhere."
    )
    figures = {name: _percent(figure) for name, figure in best.items() if "accuracy" in name}
    return Finding(sentence % (best | figures | {"name": function_name(best["relation"])}), chart)


def _above(first: Statistic, second: Statistic) -> bool:
    return (first["low"] or 0) > (second["high"] or 0)


def _percent(statistic: Statistic) -> str:
    return _("%(share).0f%%") % {"share": 100 * (statistic["value"] or 0)}
