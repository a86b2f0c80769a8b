import pytest
from django.core.management import CommandError, call_command

from annotation.lab.arguments.frames import typical_frames
from tests.annotation.lab.arguments.fakes import ALONE, TO_SOMETHING, parsed_campaign
from tests.builders import client_for, command, key, label_all, run_jobs
from tests.corpora.test_arguments import CASES, arguments


def report(*options):
    return command("sense_report", "verbs", *options)["lemmas"]["aboutir"]["arguments"]


@pytest.fixture
def decided(campaign, ann, bea, fake_encoder):
    for user in (ann, bea):
        label_all(campaign, user, lambda item: 1 + item.rank % 2)
    return campaign


@pytest.mark.parametrize(
    ("case", "text"),
    [
        ("passive", "x + noun"),
        ("pronominal", "x + reflexive, sur + noun"),
        ("impersonal", "x + expletive + indirect object, de + infinitive"),
        ("delayed infinitive", "x + expletive, de + infinitive"),
        ("delayed clause", "x + expletive, que + clause"),
        ("repeated subject", "x, with no complement"),
        ("middle", "x + reflexive"),
        ("clause", "x que + clause"),
        ("fixed preposition, wrong lemma", "x, with no complement"),
        ("case ending", "x Ins + noun"),
        ("English pipeline", "x up + noun, at + noun"),
    ],
)
def test_a_frame_reads_as_in_a_dictionary(case, text):
    [frame] = typical_frames("x", [arguments(*CASES[case][:2])])
    assert frame["text"] == text


def test_each_sense_gets_its_frames_heads_and_tests(staffed, ann, bea, judge, fake_encoder):
    campaign = staffed(parsed_campaign([TO_SOMETHING] * 6 + [ALONE] * 4))
    for user in (ann, bea):
        label_all(
            campaign, user, lambda item: 1 if "traité" in item.occurrence.sentence.text else 2
        )
    found = report()
    first = found["senses"][key("aboutir", 1)]
    assert [(f["text"], f["count"]) for f in first["frames"]] == [("aboutir à + noun", 6)]
    assert first["slots"][1]["heads"] == [{"lemma": "traité", "count": 6}]
    tests = found["tests"]
    assert (found["reason"], tests["syntactic"]["cos_s"]) == (None, pytest.approx(1))
    assert (tests["lexical"]["accuracy"], tests["most_frequent_sense"]["accuracy"]) == (1, 0.6)
    assert tests["pairs"][0]["syntactic"] == pytest.approx(0.5**0.5)
    page = client_for(judge).get(f"/campaigns/verbs/lab/{campaign.lemmas.get().pk}/").text
    assert "aboutir à + noun" in page
    assert "Do arguments tell the senses apart?" in page


def test_without_a_parse_or_a_pipeline_the_report_says_why(decided):
    found = report()
    assert (found["senses"], found["tests"], found["left_out"]) == ({}, None, 5)
    assert "names no spaCy pipeline" in found["reason"]


def test_a_pipeline_that_has_gone_leaves_the_rest_of_the_report(decided):
    with pytest.raises(CommandError, match="download_pipeline xx_absent_sm"):
        report("--pipeline", "xx_absent_sm")
    decided.pipeline = "xx_absent_sm"
    decided.save()
    assert "download_pipeline xx_absent_sm" in report()["reason"]


def test_tests_are_withheld_once_their_answers_have_changed(decided, judge, fake_pipeline):
    assert report("--pipeline", "xx_flat")["items"] == 5
    item, client = decided.items.order_by("rank").first(), client_for(judge)
    url = f"/campaigns/verbs/lab/{item.lemma_id}/"
    assert "Do arguments tell" in client.get(url).text
    client.send("PUT", f"items/{item.pk}/decision/", {"label": key("aboutir", 3)})
    assert "Do arguments tell" not in client.get(url).text
    client.post(f"{url}compute/")
    run_jobs("sense_lab")
    assert "Do arguments tell" in client.get(url).text
    assert len(fake_pipeline) == 10


def write_dataset(folder, objects):
    """`objects` are pairs of the verb's object and its sense."""
    sentences = "".join(
        f'<sentence id="s{n}"><instance id="t{n}" lemma="courir" pos="V">courir</instance>'
        f"<wf>{word}</wf></sentence>"
        for n, (word, _sense) in enumerate(objects)
    )
    (folder / "x.data.xml").write_text(f"<corpus>{sentences}</corpus>")
    keys = "".join(f"t{n} {sense}\n" for n, (_word, sense) in enumerate(objects))
    (folder / "x.gold.key.txt").write_text(keys)
    return folder / "x.data.xml"


def test_the_command_scores_both_vectors(db, tmp_path, fake_pipeline, fake_encoder, capsys):
    path = write_dataset(tmp_path, [("mile", "a")] * 12 + [("risque", "b")] * 4)
    result = command("evaluate_arguments", path, "--pipeline", "xx_flat")
    scores = {
        name: [figures["accuracy"] for figures in result[name].values()]
        for name in ("natural", "balanced")
    }
    assert scores == {"natural": [0.75, 1, 0.75], "balanced": [0.5, 1, 0.5]}
    call_command("evaluate_arguments", path, "--pipeline", "xx_flat")
    assert "75.0% (" in capsys.readouterr().out


def test_the_command_refuses_a_dataset_with_one_sense(db, tmp_path):
    with pytest.raises(CommandError, match="No lemma has two senses"):
        command("evaluate_arguments", write_dataset(tmp_path, [("a", "a")]), "--pipeline", "x")
