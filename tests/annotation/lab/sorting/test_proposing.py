import pytest
from django.core.management import CommandError

from corpora.formats import read_key_file
from tests.annotation.lab.sorting.porter import DAYS, SENSES
from tests.annotation.suggestions.fakes import fake_encoder  # noqa: F401
from tests.builders import command

pytestmark = pytest.mark.usefixtures("db", "fake_encoder")


def dataset(folder, texts):
    def token(n, word):
        if word.startswith("["):
            return f'<instance id="i{n}" lemma="porter" pos="VERB">{word[1:-1]}</instance>'
        return f'<wf lemma="_" pos="_">{word}</wf>'

    sentences = (
        f'<sentence id="s{n}">{"".join(token(n, word) for word in text.split())}</sentence>'
        for n, text in enumerate(texts)
    )
    path = folder / "x.data.xml"
    path.write_text(f'<corpus lang="fr"><text id="d">{"".join(sentences)}</text></corpus>', "utf-8")
    return path


def test_each_instance_gets_a_group_with_no_key_file(tmp_path):
    data = dataset(tmp_path, [text.format(day) for day in DAYS for text in SENSES.values()])
    report = command("propose_senses", data, "--out", out := tmp_path / "groups.txt")
    assert report == {"instances": 24, "lemmas": 1, "groups": 3, "out": str(out)}
    groups = read_key_file(out)
    assert list(groups) == [f"i{n}" for n in range(24)]
    assert list(groups.values()) == list(groups.values())[:3] * 8


@pytest.mark.parametrize(
    ("text", "out", "said"),
    [
        ("Il [porte] tout", "x.gold.key.txt", "names the dataset or its gold"),
        ("Il [porte] tout", "absent/groups.txt", "could not be written"),
        ("Rien", "groups.txt", "no instance"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, text, out, said):
    data = dataset(tmp_path, [text])
    with pytest.raises(CommandError, match=said):
        command("propose_senses", data, "--out", tmp_path / out)
    assert not (tmp_path / out).exists()
