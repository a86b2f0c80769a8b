"""Labels on expressions, in a table."""

import pytest
from django.core.management import CommandError

from annotation.models import Label
from tests.annotation.labelling.expression_campaign import in_place, make_expression_campaign
from tests.builders import command, key
from tests.corpora.samples import write

pytestmark = pytest.mark.django_db


@pytest.fixture
def load(tmp_path):
    item = make_expression_campaign().items.get(occurrence__sentence__text__startswith="Il met")

    def run(lemma="mettre", **labels):
        rows = "".join(f'{item.key},{lemma},{who},"{said}"\n' for who, said in labels.items())
        table = write(tmp_path, "labels.csv", "occurrence,lemma,annotator,label\n" + rows)
        command("import_labels", "verbs", table)
        stored = Label.objects.filter(annotator__username__in=labels).order_by("pk")
        return list(stored.values_list("answer", "sense__key"))

    return run


def test_labels_on_expressions_are_read_as_they_are_exported(load):
    whole = in_place(2), key("mettre en place", 2)
    assert load(ann=in_place(2), bea=in_place(2)) == [whole, whole]
    # The gold is now the expression's, and so is the lemma of the item's rows.
    alone = key("mettre", 1)
    assert load(
        "mettre en place",
        cam=whole[1],
        dan=f"mwe:3-6|VERB|mettre|{alone}",
        eve="MISSING_SENSE",
        fay="OTHER_POS",
    ) == [whole, (alone, alone), (in_place("MISSING_SENSE"), None), ("OTHER_POS", None)]


def test_a_wrong_extent_or_sense_is_told_with_its_line(load):
    with pytest.raises(CommandError) as refusal:
        load(ann=in_place(1).replace("12-20", "12-90"), bea=in_place(9), cam=in_place(1))
    first, second = (line for line in str(refusal.value).splitlines() if "line" in line)
    assert "line 2" in first
    assert "not words of the sentence" in first
    assert "line 3" in second
    assert "not a sense of mettre en place" in second
    assert not Label.objects.exists()
