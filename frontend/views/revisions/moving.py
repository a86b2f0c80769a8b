"""The pages that move a campaign to a newer dump."""

from collections import Counter
from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from annotation.models import Membership, Revision, Role
from annotation.revisions.moving import DROP, KEEP, LemmaAlignment, align_campaign, draft_move
from core import limits
from frontend.access import campaign_page
from frontend.views.revisions.forms import sense_title
from frontend.views.revisions.steps import form_data, form_step
from frontend.waiting import revisions_in, worked_out
from senses.alignment import Match, Verdict, gloss_changes
from senses.models import Inventory


class _LinksForm(forms.Form):
    """A choice for each old sense whose gloss has changed, set to the likeliest."""

    def __init__(self, data: QueryDict | None, alignments: list[LemmaAlignment]) -> None:
        super().__init__(data)
        for alignment in (each for each in alignments if not each.is_unchanged):
            choices = [
                *((sense.key, sense_title(sense)) for sense in alignment.new),
                (KEEP, _("Keep it, as a sense of this campaign's own")),
                (DROP, _("Retire it; its items return for labelling")),
            ]
            for match in alignment.matches:
                if match.verdict != Verdict.SAME:
                    self.fields[f"link:{match.old.key}"] = forms.ChoiceField(
                        label=_("Sense %(number)s of %(lemma)s becomes")
                        % {"number": match.old.number, "lemma": alignment.lemma.list_name},
                        choices=choices,
                        initial=alignment.proposal(match),
                    )
        if not all(match.sure for alignment in alignments for match in alignment.matches):
            self.fields["checked"] = forms.BooleanField(
                label=_("I have checked each sense marked “doubtful”, “not found” or “made here”")
            )

    def links(self) -> dict[str, str]:
        chosen = self.cleaned_data.items()
        return {name.removeprefix("link:"): key for name, key in chosen if name != "checked"}


@campaign_page(Role.MANAGER)
def choose(request: HttpRequest, member: Membership) -> HttpResponse:
    others = Inventory.objects.exclude(pk=member.campaign.inventory_id).order_by("-created_at")
    return TemplateResponse(request, "frontend/revisions/move.html", {"inventories": others})


@campaign_page(Role.MANAGER)
def align(request: HttpRequest, member: Membership, inventory_id: int) -> HttpResponse:
    target = Inventory.objects.get(pk=inventory_id)
    campaign, lemmas = member.campaign, member.campaign.lemmas.count()
    alignments = worked_out(
        request,
        _("Differences"),
        partial(align_campaign, campaign, target),
        is_long=lemmas > limits.ALIGNED_IN_A_REQUEST,
        state=(campaign.senses_version, lemmas, revisions_in(target)),
    )
    form = _LinksForm(form_data(request), alignments)

    def draft() -> Revision:
        return draft_move(campaign, target, form.links(), alignments)

    changed = [alignment for alignment in alignments if not alignment.is_unchanged]
    changed.sort(key=lambda alignment: all(match.sure for match in alignment.matches))
    context = {
        "target": target,
        "verdicts": dict(Counter(m.verdict.value for a in alignments for m in a.matches)),
        "new_senses": sum(len(alignment.unmatched) for alignment in alignments),
        "unchanged": len(alignments) - len(changed),
        "lemmas": [(a, [_row(match, form) for match in a.matches]) for a in changed],
    }
    return form_step(request, member, form, draft, "alignment.html", context)


def _row(match: Match, form: _LinksForm) -> dict[str, Any]:
    name = f"link:{match.old.key}"
    return {
        "match": match,
        "gloss": gloss_changes(match.old.gloss, (match.new or match.old).gloss),
        "field": form[name] if name in form.fields else None,
    }
