import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from annotation.campaigns.members import add_member, finish_lemma
from annotation.models import Campaign, Job, Label, Role
from tests.builders import client_for, command, key, make_corpus, member, run_jobs
from tests.corpora.samples import KEYS, XML, zipped


@pytest.fixture
def manager(campaign, boss):
    return client_for(boss)


def _upload(client, url, files):
    sent = [
        SimpleUploadedFile(name, c if isinstance(c, bytes) else c.encode())
        for name, c in files.items()
    ]
    return client.post(url, {"files": sent}).url


def _concordance(client, **query):
    return client.get(reverse("corpora-detail", args=["texts"]), query)


def test_the_concordance_finds_a_lemma_as_typed_and_sorts_by_context(manager):
    texts = ["Un zèbre [décide] bien.", "Le <b>roi</b> a [décidé] aussi.", "On [décida] ça."]
    make_corpus([*(("décider", text) for text in texts), ("redécider", "On [redécide].")])

    def targets(order):
        return [
            line.target
            for line in _concordance(manager, q=" DECIDER", order=order).context["lines"]
        ]

    assert targets("") == ["décide", "décidé", "décida"]
    assert targets("left") == ["décidé", "décide", "décida"]
    assert targets("right") == ["décidé", "décide", "décida"]
    assert targets("form") == ["décida", "décide", "décidé"]
    assert "Le &lt;b&gt;roi" in _concordance(manager, q="décider").text
    assert [found.lemma for found in _concordance(manager, q="cide").context["page"]] == [
        "décider",
        "redécider",
    ]
    assert "Nothing matches" in _concordance(manager, q="%\0").text


def test_the_search_takes_forms_phrases_and_parts_of_speech_never_indexed(
    manager, tmp_path, monkeypatch
):
    sentences = [
        "Les/le/DET portes/porte/NOUN grincent/grincer/VERB",
        "Tu/tu/PRON portes/porter/VERB la/le/DET porte/porte/NOUN",
    ]
    rows = (
        "".join(
            f"{n}\t{word.replace('/', chr(9))}\t_\t_\t0\troot\t_\t_\n"
            for n, word in enumerate(sentence.split(), 1)
        )
        for sentence in sentences
    )
    (tmp_path / "t.conllu").write_text("\n".join(rows) + "\n")
    command("import_corpus", tmp_path / "t.conllu", "--name", "texts")

    def found(**query):
        lines = _concordance(manager, **query).context["lines"]
        return [line.left + line.target.upper() for line in lines]

    assert found(q="porte") == ["Les PORTES", "Tu portes la PORTE"]
    assert found(q="porte", by="form") == ["Tu portes la PORTE"]
    assert found(q="portes") == ["Les PORTES", "Tu PORTES"]
    assert found(q="portes", tag="VERB") == ["Tu PORTES"]
    assert found(q="l* port*", order="right") == ["Tu portes LA PORTE", "LES PORTES"]
    assert "Nothing matches" in _concordance(manager, q="porte", tag="ADJ").text
    monkeypatch.setattr("core.limits.SEARCH_LINES", 1)
    assert "may have more" in _concordance(manager, q="portes").text


def test_a_dataset_is_previewed_then_imported_by_a_job(manager, boss):
    url = _upload(manager, reverse("corpora-dataset"), {"k.txt": KEYS, "x.data.xml": XML})
    assert "<mark>conclut</mark>" in manager.get(url).text
    assert "is taken" in manager.post(url, {"name": "verbs"}).text
    job_url = manager.post(url, {"name": "x"}).url
    run_jobs("import_dataset")
    assert "The campaign “x” is ready" in manager.get(job_url).text
    assert member(Campaign.named("x"), boss).is_manager

    # As if the worker had died before it could say that it was done.
    Job.objects.update(status=Job.Status.RUNNING, attempts=1, available_at=timezone.now())
    run_jobs("import_dataset")
    assert "The campaign “x” is ready" in manager.get(job_url).text


@pytest.mark.parametrize(
    ("route", "files", "cause"),
    [
        ("corpora-dataset", {"x.data.xml": XML}, "Upload two files together"),
        ("corpora-webanno", {"p.zip": zipped({"annotation_ser/d/a.ser": ""})}, "Java-serialised"),
    ],
    ids=["dataset", "webanno"],
)
def test_a_preview_says_why_the_files_will_not_do(manager, route, files, cause):
    url = _upload(manager, reverse(route), files)
    assert cause in manager.post(url, {"name": "x"}).text
    assert not Job.objects.filter(kind__startswith="import").exists()


def test_a_manager_who_annotates_imports_labels_only_for_finished_lemmas(manager, campaign, boss):
    item = campaign.items.filter(lemma__lemma="juger").first()
    table = f"occurrence,lemma,annotator,label\n{item.key},juger,ann,{key('juger', 1)}\n"
    url = _upload(manager, reverse("import-labels", args=["verbs"]), {"labels.csv": table})
    job_url = manager.post(url).url
    add_member(campaign, boss, Role.ANNOTATOR, actor=None)
    run_jobs("import_labels")
    assert "declare it finished" in manager.get(job_url).text
    assert "declare it finished" in manager.post(url).text
    assert not Label.objects.exists()

    finish_lemma(member(campaign, boss), item.lemma)
    job_url = manager.post(url).url
    run_jobs("import_labels")
    assert manager.get(job_url).context["report"]["labels"] == Label.objects.count() == 1
