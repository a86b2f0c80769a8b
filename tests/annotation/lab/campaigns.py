"""A campaign with known faults, for the encoder that sums a sentence's words."""

from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.models import Item
from tests.builders import command, key, make_campaign

_TOPICS = {"a": "route village pont rue champ mur", "b": "accord loi vote paix plan texte"}


def sentence(lemma, topic, number):
    return lemma, f"{_TOPICS[topic]} [{lemma}] un{number} deux{number} trois{number}"


def labelled_campaign(staffed, ann, bea):
    """Senses 1 and 2 of aboutir are one, and three items were given both. `wrong_item` is wrong."""
    pairs = [(1, 1)] * 4 + [(2, 2)] * 3 + [(1, 2)] * 3 + [(3, 3)] * 7 + [(1, 1)]
    sentences = [sentence("aboutir", "ab"[n >= 10], n) for n in range(len(pairs))]
    sentences += [sentence("juger", "ab"[n % 2], 20 + n) for n in range(6)]
    pairs += [(1, 1), (2, 2)] * 3
    campaign = staffed(make_campaign(sentences=sentences))
    items = campaign.items.select_related("lemma").order_by("occurrence")
    rows = [
        f"{item.key},{item.lemma.name},{user.username},{key(item.lemma.name, number)}"
        for item, pair in zip(items, pairs, strict=True)
        for user, number in zip((ann, bea), pair, strict=True)
    ]
    with TemporaryDirectory() as folder:
        table = Path(folder, "labels.csv")
        table.write_text("\n".join(["occurrence,lemma,annotator,label", *rows]))
        command("import_labels", campaign.name, table)
    return campaign


def wrong_item():
    return Item.objects.get(occurrence__sentence__text__endswith="trois17")
