import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CrossReference",
            fields=[
                ("position", models.PositiveIntegerField()),
                ("paragraph_uuid", models.UUIDField()),
                ("label", models.TextField()),
                ("hidden", models.BooleanField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "spec",
                        "position",
                        "start",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                (
                    "target",
                    models.TextField(
                        db_collation="C", help_text="A number, since the section may be imported later."
                    ),
                ),
                ("text", models.TextField()),
                (
                    "spec",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="search.spec",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="RegisterEntry",
            fields=[
                ("position", models.PositiveIntegerField()),
                ("paragraph_uuid", models.UUIDField()),
                ("label", models.TextField()),
                ("hidden", models.BooleanField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "spec",
                        "kind",
                        "position",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("kind", models.TextField(db_collation="C")),
                ("item", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("group", models.TextField(blank=True)),
                ("approval", models.TextField(blank=True)),
                (
                    "spec",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="search.spec",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="StandardCitation",
            fields=[
                ("position", models.PositiveIntegerField()),
                ("paragraph_uuid", models.UUIDField()),
                ("label", models.TextField()),
                ("hidden", models.BooleanField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "spec",
                        "position",
                        "start",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                (
                    "key",
                    models.TextField(db_collation="C", help_text="What all spellings of the standard share."),
                ),
                ("name", models.TextField(db_collation="C")),
                ("edition", models.TextField(blank=True, db_collation="C")),
                ("listed", models.BooleanField(help_text="An entry of the section's references.")),
                ("title", models.TextField(blank=True, db_collation="C")),
                ("flag", models.TextField(blank=True, db_collation="C")),
                (
                    "spec",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="search.spec",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="UneditedParagraph",
            fields=[
                ("position", models.PositiveIntegerField()),
                ("paragraph_uuid", models.UUIDField()),
                ("label", models.TextField()),
                ("hidden", models.BooleanField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "spec", "position", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("options", models.PositiveIntegerField()),
                ("blanks", models.PositiveIntegerField()),
                ("notes", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "spec",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="search.spec",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
    ]
