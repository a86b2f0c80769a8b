"""From three typed verbs and a zip of texts to a first label, with no command but `serve`."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_setting_up import press, upload
from tests.browser.whole_job import accept_invitation, label_in_browser
from tests.corpora.documents import tei_file, word_file
from tests.corpora.local_releases import french_files, local_releases
from tests.corpora.samples import write, zipped
from tests.corpora.test_parsing import needs_pipeline
from tests.senses.local_wiki import local_wiki

TEXTS = {
    "textes/hiver.txt": "Le lac a gelé en décembre. Les rivières ont gelé aussi.".encode("cp1252"),
    "textes/usine.docx": word_file("L’usine emploie cent ouvriers. La ville a gelé les loyers."),
    "textes/lettre.xml": tei_file("<p>Elle a employé un mot rare. Il a employé la force.</p>"),
    "textes/fiche.csv": "fichier;genre\nhiver.txt;roman\nusine.docx;presse\nlettre.xml;roman\n",
}


@needs_pipeline
@pytest.mark.one_database
def test_three_verbs_and_a_zip_of_texts_lead_to_a_label(site, new_page, tmp_path):
    with local_wiki() as wiki, local_releases() as makers:
        # The small pipeline stands in for the medium one, which the site does not have.
        wheel = makers.publish("fr_core_news_md", french_files())
        site.environment["POLYSEME_WIKTIONARY_API"] = wiki.api_url
        site.environment["POLYSEME_SPACY_MIRROR"] = makers.url
        page = new_page(site.url)
        accept_invitation(page, site.serve().link)

        press(page, "Add an inventory")
        press(page, "Type the words, and fetch them from the French Wiktionary")
        page.get_by_label("Words").fill("geler, employer, colliger")
        page.get_by_label("Name of the inventory").fill("Mes verbes")
        page.get_by_label("Your email").fill("lab@example.org")
        press(page, "Fetch the entries")

        press(page, "Add a corpus")
        upload(page, write(tmp_path, "textes.zip", zipped(TEXTS)))
        expect(page.get_by_role("heading", name="3 texts")).to_be_visible()
        page.get_by_role("combobox", name="Language").select_option("French (fr_core_news_md)")
        press(page, "Import")
        expect(page.get_by_text("the pipeline “fr_core_news_md”")).to_be_visible(timeout=120_000)
        assert wheel in makers.requests
    assert list(site.home.glob("pipelines/*/fr_core_news_md/config.cfg"))

    press(page, "Start a campaign")
    page.get_by_label("Name").fill("Premiers verbes")
    page.get_by_label("Occurrences per lemma").fill("2")
    page.get_by_label("Strata").select_option("genre")
    page.get_by_label("Suggestions").select_option("off")
    press(page, "Preview the sample")
    expect(page.get_by_role("row", name="presse").get_by_role("cell")).to_have_text(["2", "2"])
    press(page, "Start the campaign")
    press(page, "Invite annotators")
    page.get_by_role("checkbox", name="Annotator").check()
    press(page, "Save")
    press(page, "Change the roles")
    page.goto("/")
    press(page, "Start labelling")
    label_in_browser(page, 1)
