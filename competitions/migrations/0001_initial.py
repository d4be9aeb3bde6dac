import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import competitions.models.competition


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CustomMetric",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.SlugField(
                        max_length=60,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z0-9][a-z0-9_-]*\\Z", "Use lower-case letters, digits and hyphens."
                            )
                        ],
                    ),
                ),
                ("title", models.CharField(max_length=80)),
                (
                    "description",
                    models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(2000)]),
                ),
                (
                    "source",
                    models.TextField(
                        validators=[django.core.validators.MaxLengthValidator(200000)], verbose_name="Python source"
                    ),
                ),
                ("higher_is_better", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Competition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "slug",
                    models.SlugField(
                        max_length=60,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z0-9][a-z0-9_-]*\\Z", "Use lower-case letters, digits and hyphens."
                            )
                        ],
                        verbose_name="address",
                    ),
                ),
                ("title", models.CharField(max_length=120)),
                ("tagline", models.CharField(blank=True, max_length=200)),
                (
                    "overview",
                    models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(100000)]),
                ),
                ("rules", models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(100000)])),
                ("demo", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "time_zone",
                    models.CharField(
                        choices=competitions.models.competition.time_zone_choices, default="UTC", max_length=64
                    ),
                ),
                ("starts_at", models.DateTimeField(verbose_name="opens")),
                ("ends_at", models.DateTimeField(verbose_name="closes")),
                ("entry_deadline", models.DateTimeField(blank=True, null=True)),
                ("merger_deadline", models.DateTimeField(blank=True, null=True)),
                ("reveal_at", models.DateTimeField(blank=True, null=True, verbose_name="scheduled reveal")),
                ("launched_at", models.DateTimeField(blank=True, null=True)),
                ("revealed_at", models.DateTimeField(blank=True, null=True)),
                ("reminded_of", models.DateTimeField(blank=True, null=True)),
                ("paused", models.BooleanField(default=False, verbose_name="uploads are paused")),
                (
                    "access",
                    models.CharField(
                        choices=[
                            ("code", "People with the join code or link"),
                            ("open", "Anyone with an account"),
                            ("approval", "People whom an organizer approves"),
                            ("roster", "People on a roster of user names"),
                            ("domain", "People with a verified e-mail address at listed domains"),
                        ],
                        default="code",
                        max_length=10,
                        verbose_name="who may join",
                    ),
                ),
                (
                    "join_code",
                    models.CharField(default=competitions.models.competition.new_code, max_length=20, unique=True),
                ),
                (
                    "max_team_size",
                    models.PositiveIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="largest team",
                    ),
                ),
                (
                    "daily_limit",
                    models.PositiveIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="submissions a day",
                    ),
                ),
                (
                    "hourly_limit",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="submissions an hour",
                    ),
                ),
                (
                    "total_limit",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="submissions in all",
                    ),
                ),
                (
                    "late_daily_limit",
                    models.PositiveIntegerField(
                        default=5,
                        validators=[django.core.validators.MaxValueValidator(1000000)],
                        verbose_name="late submissions a day",
                    ),
                ),
                (
                    "final_picks",
                    models.PositiveIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("metric", models.CharField(max_length=60)),
                ("metric_params", models.JSONField(blank=True, default=dict)),
                ("higher_is_better", models.BooleanField(default=False)),
                (
                    "decimals",
                    models.PositiveIntegerField(
                        default=5,
                        validators=[django.core.validators.MaxValueValidator(10)],
                        verbose_name="decimals shown",
                    ),
                ),
                ("guarded", models.BooleanField(default=False, verbose_name="guard the public board")),
                (
                    "guard_step",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1e300),
                        ],
                    ),
                ),
                ("seed", models.BigIntegerField(default=competitions.models.competition.new_seed)),
                ("family", models.UUIDField(db_index=True, default=uuid.uuid4)),
                ("uid", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("public_version", models.BigIntegerField(default=0)),
                ("private_version", models.BigIntegerField(default=0)),
                ("upheavals", models.BigIntegerField(default=0)),
                ("announcements_version", models.BigIntegerField(default=0)),
                (
                    "banner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.picture",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("action", models.CharField(max_length=40)),
                ("text", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit_entries",
                        to="competitions.competition",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Archive",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("contents", models.CharField(max_length=64)),
                ("key", models.CharField(max_length=200)),
                ("size", models.BigIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField()),
                (
                    "competition",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="archive",
                        to="competitions.competition",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "slug",
                    models.SlugField(
                        max_length=60,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z0-9][a-z0-9_-]*\\Z", "Use lower-case letters, digits and hyphens."
                            )
                        ],
                        verbose_name="address",
                    ),
                ),
                ("title", models.CharField(max_length=120)),
                (
                    "description",
                    models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(100000)]),
                ),
                ("one_track_per_person", models.BooleanField(default=False)),
                (
                    "join_code",
                    models.CharField(default=competitions.models.competition.new_code, max_length=20, unique=True),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="events",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="competition",
            name="event",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="tracks",
                to="competitions.event",
            ),
        ),
        migrations.CreateModel(
            name="SolutionVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source_key", models.CharField(max_length=200)),
                ("compiled_key", models.CharField(max_length=200)),
                ("metric", models.CharField(max_length=60)),
                ("metric_params", models.JSONField(default=dict)),
                ("higher_is_better", models.BooleanField()),
                ("options", models.JSONField(default=dict)),
                ("summary", models.JSONField()),
                ("fingerprint", models.CharField(max_length=128)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="solution_versions",
                        to="competitions.competition",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="competition",
            name="solution",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="competitions.solutionversion",
            ),
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60, verbose_name="team name")),
                ("name_key", models.TextField(blank=True)),
                ("invite_code", models.CharField(default=competitions.models.competition.new_code, max_length=20)),
                ("looking", models.BooleanField(default=False, verbose_name="looking for teammates")),
                ("pitch", models.CharField(blank=True, max_length=200, verbose_name="what you bring or look for")),
                ("extra_submissions", models.PositiveIntegerField(default=0)),
                ("disqualified_at", models.DateTimeField(blank=True, null=True)),
                ("disqualified_for", models.CharField(blank=True, max_length=500)),
                ("simulated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "captain",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="teams", to="competitions.competition"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("accepted_rules_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="competitions.competition",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="competitions.team"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "invitee",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="competitions.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Admission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("requested", "Requested"), ("declined", "Declined"), ("removed", "Removed")],
                        max_length=10,
                    ),
                ),
                ("team_name", models.CharField(blank=True, max_length=60)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="admissions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="admissions",
                        to="competitions.competition",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("competition", "user"), name="one_admission_each")],
            },
        ),
        migrations.CreateModel(
            name="DataFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("key", models.CharField(max_length=200)),
                ("size", models.BigIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("preview", models.JSONField(null=True)),
                ("is_sample", models.BooleanField(default=False)),
                ("generated", models.BooleanField(default=False)),
                ("sample_error", models.TextField(blank=True)),
                ("leak", models.TextField(blank=True)),
                ("leak_confirmed", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="competitions.competition"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "constraints": [models.UniqueConstraint(fields=("competition", "name"), name="one_file_per_name")],
            },
        ),
        migrations.CreateModel(
            name="Role",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("organizer", "Organizer"), ("judge", "Judge")], max_length=10)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="roles", to="competitions.competition"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="roles", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("competition", "user"), name="one_role_each")],
            },
        ),
        migrations.CreateModel(
            name="RosterEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(db_index=True, max_length=254)),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "competition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="roster",
                        to="competitions.competition",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("competition", "name"), name="one_roster_entry_each")],
            },
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(fields=("competition", "name_key"), name="one_team_per_name"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("competition", "user"), name="one_team_each"),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(fields=("team", "invitee"), name="one_invitation_each"),
        ),
    ]
