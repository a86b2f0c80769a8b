from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from annotation.campaigns.guidelines import render_guidelines

_PIECES = [
    *("<script>", "<img src=x onerror=y>", "[a](javascript:x)", "[a](JaVa&#83;cript:x)"),
    *("<javascript:x>", "![a](/a.png)", '[a](/a "\\" onclick=x")', "[a]: vbscript:x", "[a]"),
    *("|a|\n|-:|\n|b|\n", "```x onload=y\n", "# ", "1. ", "> ", "**", "`", "\n", "\n\n", "a"),
]


class _Checker(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in {"script", "img", "h1", "h2"}
        for name, value in attributes:
            assert name in {"href", "title", "class", "start"}
            assert name != "href" or "script:" not in value.lower()[:11]


@given(st.lists(st.sampled_from(_PIECES)).map("".join))
def test_no_markdown_gives_a_script_a_style_or_an_image(markdown):
    _Checker().feed(render_guidelines(markdown))


def test_markdown_is_rendered_under_the_pages_headings():
    assert render_guidelines("# Rule\n*se* <b> [more](/more)") == (
        '<h3>Rule</h3>\n<p><em>se</em> &lt;b&gt; <a href="/more">more</a></p>\n'
    )
