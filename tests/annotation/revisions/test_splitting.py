from tests.annotation.revisions.acts import juger
from tests.tabs import Tab, browser_of

EXAMPLE = "Il faut juger au sens 2."


def test_an_example_is_left_out_only_by_choice_and_the_preview_says_so(manager, boss):
    address = f"/campaigns/verbs/senses/{manager.lemma.pk}/split/?sense={juger(2)}"
    form = Tab(browser_of(boss), address).press("Preview", gloss0="Une part.", gloss1="L'autre.")
    assert "Give this example to a part, or leave it out." in form.text

    assert f"{EXAMPLE} example left out" in form.press("Preview", example0="none").text
    preview = form.press("Preview", example0="1")
    assert EXAMPLE in preview.text
    assert "left out" not in preview.text
