from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils import timezone

from competitions.models.competition import LOWER_CASE_SLUG, Competition


class CustomMetric(models.Model):
    name = models.SlugField(max_length=60, unique=True, validators=[LOWER_CASE_SLUG])
    title = models.CharField(max_length=80)
    description = models.TextField(blank=True, validators=[MaxLengthValidator(2000)])
    source = models.TextField("Python source", validators=[MaxLengthValidator(200_000)])
    higher_is_better = models.BooleanField(default=True)


class SolutionVersion(models.Model):
    """A solution file compiled for one metric. It never changes; a correction is a new version."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="solution_versions")
    source_key = models.CharField(max_length=200)
    compiled_key = models.CharField(max_length=200)
    metric = models.CharField(max_length=60)
    metric_params = models.JSONField(default=dict)
    higher_is_better = models.BooleanField()
    options = models.JSONField(default=dict)
    # Holds labels and their split in its preview, so it is for organizers alone.
    summary = models.JSONField()
    fingerprint = models.CharField(max_length=128)
    created_at = models.DateTimeField(default=timezone.now)


class DataFile(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="files")
    name = models.CharField(max_length=200)
    key = models.CharField(max_length=200)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    preview = models.JSONField(null=True)
    is_sample = models.BooleanField(default=False)
    generated = models.BooleanField(default=False)
    sample_error = models.TextField(blank=True)
    # Why the file seems to hold the test targets. It is withheld until an organizer confirms it.
    leak = models.TextField(blank=True)
    leak_confirmed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["competition", "name"], name="one_file_per_name")]


class Archive(models.Model):
    """All published data files as one zip. It is stored, so that a download can resume."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="archive")
    contents = models.CharField(max_length=64)
    key = models.CharField(max_length=200)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    created_at = models.DateTimeField()
