from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0012_systems"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="label",
            name="label_has_a_meaning",
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("sense__isnull", False),
                    ("answer__in", ("OTHER_POS", "MISSING_SENSE", "CORRECT", "INCORRECT")),
                    models.Q(
                        ("answer__endswith", "|MISSING_SENSE"), ("answer__startswith", "mwe:")
                    ),
                    _connector="OR",
                ),
                name="label_has_a_meaning",
            ),
        ),
    ]
