"""A manager's guidelines for a campaign and for each of its lemmas, in Markdown."""

from django.contrib.auth.models import User
from django.db import transaction
from markdown_it import MarkdownIt

from annotation.models import Campaign, CampaignLemma
from annotation.rules.event_log import log_event

# This preset escapes HTML and refuses `javascript:` links. An image would call another site.
_MARKDOWN = MarkdownIt("js-default").disable("image")
# Guidelines are shown under the page's own h1 and h2.
_HEADINGS = {"h1": "h3", "h2": "h4", "h3": "h5", "h4": "h6", "h5": "h6"}


def render_guidelines(markdown: str) -> str:
    """Return HTML that is safe to put in a page."""
    if not markdown:
        return ""
    tokens = _MARKDOWN.parse(markdown)
    for token in tokens:
        token.tag = _HEADINGS.get(token.tag, token.tag)
        # A table's alignment is an inline style, which the pages' policy forbids.
        token.attrs.pop("style", None)
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


@transaction.atomic
def set_guidelines(
    campaign: Campaign, lemma: CampaignLemma | None, markdown: str, *, actor: User
) -> None:
    """Replace the lemma's guidelines or, without one, the campaign's."""
    subject = lemma or campaign
    subject.guidelines = markdown
    subject.save(update_fields=["guidelines"])
    log_event(campaign, actor, "guidelines_set", subject=lemma.name if lemma else campaign.name)
