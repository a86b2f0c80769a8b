from playwright.sync_api import expect

from annotation.models import Campaign
from tests.annotation.lab.sorting.porter import SENSES, porter_corpus
from tests.annotation.suggestions.fakes import fake_encoder  # noqa: F401
from tests.browser.chromium import assert_accessible
from tests.builders import run_jobs


def test_porter_goes_from_no_entry_to_three_senses_and_a_campaign(page_for, root, fake_encoder):  # noqa: F811
    porter_corpus()
    page = page_for(root)
    page.goto("/corpora/texts/?q=porter")
    page.get_by_role("link", name="Find its senses").click()
    page.get_by_role("button", name="Draw the lines").click()

    def tick(words):
        page.get_by_role("checkbox", name=words).first.check()

    def add_sense(gloss):
        page.get_by_label("Gloss of a new sense").fill(gloss)
        page.get_by_role("button", name="Add a sense for these sentences").click()
        expect(page.get_by_role("region", name=gloss)).to_be_visible()

    # What was ticked while the model read is not lost when it ends.
    first, second, third = SENSES
    tick("une robe")
    run_jobs()
    expect(page.get_by_text("The model has finished")).to_be_visible()
    add_sense(first)
    expect(page.get_by_role("group", name="The model would add")).to_contain_text("7 lines")

    page.get_by_role("group").filter(has_text="porter sur").get_by_label("Proposed group").check()
    add_sense(second)
    expect(page.get_by_text("Lines placed: 9 of 24")).to_be_visible()
    tick("vieux mulet")
    add_sense(third)
    assert_accessible(page)

    page.get_by_role("link", name="Make an inventory").click()
    page.get_by_label("Name of the inventory").fill("Mes sens")
    page.get_by_role("button", name="Make an inventory of the ticked words").click()
    page.get_by_role("link", name="Start a campaign").click()
    page.get_by_label("Name", exact=True).fill("porter")
    page.get_by_role("button", name="Preview the sample").click()
    page.get_by_role("button", name="Start the campaign").click()
    page.wait_for_url("**/jobs/*/*")
    run_jobs("create_campaign")

    campaign = Campaign.objects.get()
    senses = campaign.lemmas.get().senses()
    assert [(sense.gloss, len(sense.examples)) for sense in senses] == [
        *zip(SENSES, (1, 8, 1), strict=True)
    ]
    assert campaign.items.count() == 24 - 10
