"""The activity log's page."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.adjudication.history import answers_in_words
from annotation.models import Item, Membership, Role
from annotation.quality.activity_log import LogQuery, Source, read_log
from annotation.quality.figures import people_of
from annotation.rules.policies import met_lemmas, open_lemmas, visible_units
from core.spans import Spans, seen_from
from frontend.access import campaign_page

_MAX_ID = 2**63 - 1
_EXCERPT_MARGIN = 45


class LogForm(forms.Form):
    """The filters, and in hidden fields the place reached in each source."""

    source = forms.ChoiceField(
        label=_("Acts"), choices=[("", _("All")), *Source.choices], required=False
    )

    def __init__(self, request: HttpRequest, member: Membership) -> None:
        super().__init__(request.GET)
        lemmas = met_lemmas(member)
        people = people_of(member.campaign, visible_units(member))
        self.fields["person"] = forms.ModelChoiceField(
            people, label=_("Person"), empty_label=_("All"), required=False
        )
        self.fields["lemma"] = forms.ModelChoiceField(
            lemmas, label=_("Lemma"), empty_label=_("All"), required=False
        )
        for source in Source.values:
            self.fields[source] = forms.IntegerField(
                min_value=0, max_value=_MAX_ID, required=False, widget=forms.HiddenInput
            )

    def query(self) -> LogQuery:
        said = self.cleaned_data
        return LogQuery(
            sources=[said["source"]] if said["source"] else Source.values,
            before={source: said[source] for source in Source.values if said[source] is not None},
            person=said["person"],
            lemma=said["lemma"],
        )


def _excerpt(item: Item) -> tuple[str, Spans]:
    """The text round the target, and the target's pieces in it."""
    text, start, end = item.occurrence.sentence.text, item.occurrence.start, item.occurrence.end
    before = "…" * (start > _EXCERPT_MARGIN) + text[:start][-_EXCERPT_MARGIN:]
    after = text[end : end + _EXCERPT_MARGIN] + "…" * (len(text) - end > _EXCERPT_MARGIN)
    excerpt = before + text[start:end] + after
    return excerpt, seen_from(item.occurrence.spans, start - len(before), len(excerpt))


@campaign_page(Role.MANAGER)
def activity_log(request: HttpRequest, member: Membership) -> HttpResponse:
    form = LogForm(request, member)
    units = visible_units(member)
    lines, before = (
        read_log(member.campaign, units, form.query()) if form.is_valid() else ([], None)
    )
    older = request.GET.copy()
    for source, row_id in (before or {}).items():
        older[source] = str(row_id)
    context = {
        "form": form,
        "lines": [
            (line, answers, line.item and _excerpt(line.item))
            for line, answers in zip(lines, answers_in_words(one.act for one in lines), strict=True)
        ],
        "older": older.urlencode() if before else "",
        "hidden": open_lemmas(member).count(),
    }
    return TemplateResponse(request, "frontend/quality/activity_log.html", context)


urlpatterns = [path("campaigns/<str:name>/audit-log/", activity_log, name="audit-log")]
