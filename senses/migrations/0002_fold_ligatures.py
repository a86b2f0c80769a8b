from typing import Any

from django.db import migrations

from core.bulk import batched
from core.text import fold


def refold(apps: Any, schema_editor: Any) -> None:
    """Searches now read `œ` as `oe`. Entries made from answers had no folded lemma at all."""
    entries = apps.get_model("senses", "Entry").objects.using(schema_editor.connection.alias)
    stale = entries.filter(folded__regex="^$|[œæøłđ_]").values_list("pk", "lemma")
    for batch in batched(list(stale), 500):
        refolded = [entries.model(pk=pk, folded=fold(lemma)) for pk, lemma in batch]
        entries.bulk_update(refolded, ["folded"])


class Migration(migrations.Migration):
    dependencies = [("senses", "0001_initial")]

    operations = [migrations.RunPython(refold, migrations.RunPython.noop)]
