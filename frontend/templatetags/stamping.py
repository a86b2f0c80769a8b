"""Takes the place of Django's `{% csrf_token %}`, which no form can do without."""

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from frontend.seen import stamps

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """The token, and the fingerprints of the state that the page shows."""
    request = context.get("request")
    fields = stamps(request).items() if request else ()
    hidden = format_html_join("", '<input type="hidden" name="{}" value="{}">', fields)
    return format_html("{}{}", CsrfTokenNode().render(context), hidden)
