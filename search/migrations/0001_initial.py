import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Library",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "public",
                    models.BooleanField(default=False, help_text="Anyone may read it, even with no token."),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        blank=True,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="These groups may read it.",
                        to="auth.group",
                        verbose_name="shared with",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "libraries",
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        blank=True,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="These groups may read it.",
                        to="auth.group",
                        verbose_name="shared with",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Spec",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("section", models.CharField(db_collation="C", max_length=200)),
                (
                    "division",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.text.Left("section", 2),
                        output_field=models.CharField(max_length=2),
                    ),
                ),
                ("title", models.TextField()),
                ("imported_at", models.DateTimeField(auto_now=True)),
                (
                    "library",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="specs",
                        to="search.library",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="specs",
                        to="search.project",
                    ),
                ),
            ],
            options={
                "ordering": ["section", "id"],
                "permissions": [("import_specs", "Can import specs")],
            },
        ),
        migrations.CreateModel(
            name="Paragraph",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("position", models.PositiveIntegerField(help_text="Place in reading order.")),
                ("parent_position", models.PositiveIntegerField(null=True)),
                (
                    "end_position",
                    models.PositiveIntegerField(help_text="Position of its last descendant, or its own."),
                ),
                (
                    "node_type",
                    models.CharField(
                        choices=[
                            ("spec", "spec"),
                            ("part", "part"),
                            ("article", "article"),
                            ("pr1", "pr1"),
                            ("pr2", "pr2"),
                            ("pr3", "pr3"),
                            ("pr4", "pr4"),
                            ("pr5", "pr5"),
                            ("pr6", "pr6"),
                            ("pr7", "pr7"),
                            ("note", "note"),
                            ("continuation", "continuation"),
                        ],
                        max_length=12,
                    ),
                ),
                ("text", models.TextField()),
                ("marker", models.TextField(blank=True, help_text="As printed beside the text: A.")),
                (
                    "label",
                    models.TextField(
                        blank=True, help_text="As cited: 3.2.A. Unnumbered text takes its parent's."
                    ),
                ),
                ("is_heading", models.BooleanField(default=False)),
                ("is_reference", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False)),
                ("page", models.PositiveIntegerField(null=True)),
                (
                    "cells",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), help_text="A table row's cells.", null=True, size=None
                    ),
                ),
                ("part", models.PositiveSmallIntegerField(null=True)),
                (
                    "path",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="Headings from the PART down to here.",
                        size=None,
                    ),
                ),
                ("section_title", models.TextField(blank=True)),
                ("article_kind", models.CharField(blank=True, max_length=20)),
                (
                    "spec",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="paragraphs",
                        to="search.spec",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="spec",
            constraint=models.CheckConstraint(
                condition=models.Q(("library__isnull", True), ("project__isnull", True), _connector="XOR"),
                name="spec_has_one_owner",
            ),
        ),
        migrations.AddConstraint(
            model_name="spec",
            constraint=models.UniqueConstraint(fields=("library", "section"), name="spec_once_in_library"),
        ),
        migrations.AddConstraint(
            model_name="spec",
            constraint=models.UniqueConstraint(fields=("project", "section"), name="spec_once_in_project"),
        ),
        migrations.AddConstraint(
            model_name="paragraph",
            constraint=models.UniqueConstraint(fields=("spec", "position"), name="paragraph_position"),
        ),
    ]
