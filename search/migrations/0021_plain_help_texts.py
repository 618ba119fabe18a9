from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0020_shares"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="spec",
            options={
                "ordering": ["section", "id"],
                "permissions": [("import_specs", "Can import specs")],
                "verbose_name": "section",
            },
        ),
        migrations.AlterField(
            model_name="glossaryentry",
            name="also_finds",
            field=models.CharField(
                blank=True,
                help_text="The words that specifications use, separated by commas, such as: gypsum board. A search for one of the terms above also finds these, but not the other way round.",
                max_length=500,
            ),
        ),
        migrations.AlterField(
            model_name="glossaryentry",
            name="terms",
            field=models.CharField(
                help_text="The words that people type, separated by commas, such as: drywall, sheetrock. If you leave the next field empty, each of them finds the others.",
                max_length=500,
            ),
        ),
    ]
