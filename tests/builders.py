"""Small competitions for tests, made through the same functions as real ones."""

from datetime import timedelta
from itertools import count

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from accounts.users import create_user
from competitions import editing, joining, lifecycle
from competitions.viewer import view
from submissions import corrections, grading, intake, rescoring
from submissions.models import Rescore, Submission

# Every target is 0, so under MAE a file that predicts p on the public rows and q on the private ones scores (p, q).
SOLUTION = "id,y,Usage\n1,0,Public\n2,0,Public\n3,0,Private\n4,0,Private\n"
_numbers = count(1)


def upload(text, name="file.csv"):
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


def predictions(public, private):
    return f"id,y\n1,{public}\n2,{public}\n3,{private}\n4,{private}\n"


def make_user(name=None, **rights):
    return create_user(name or f"user{next(_numbers)}", **rights)


def make_competition(solution=SOLUTION, launch=True, organizer=None, **settings):
    """Return its organizer's Viewer. By default it is open to all, from an hour ago until a week from now."""
    now = timezone.now()
    defaults = {
        "title": f"Contest {next(_numbers)}",
        "metric": "mae",
        "access": "open",
        "starts_at": now - timedelta(hours=1),
        "ends_at": now + timedelta(days=7),
    }
    host = editing.create_competition(organizer or make_user(organizer=True), **defaults | settings)
    if solution:
        corrections.set_solution(host, upload(solution))
        if launch:
            lifecycle.launch(host)
    return host


def viewer_for(host, user):
    """The user's view of the competition, holding its join code."""
    return view(user, host.competition.slug, [host.competition.join_code])


def join(host, name=None, team_name=""):
    """Return a new competitor's Viewer."""
    viewer = viewer_for(host, make_user(name))
    joining.join(viewer, accept_rules=True, team_name=team_name)
    return viewer


def run_workers():
    """Do, in this process, all that is queued."""
    for submission_id in Submission.objects.exclude(due_at=None).order_by("id").values_list("pk", flat=True):
        grading.grade(submission_id)
    for rescore_id in Rescore.objects.values_list("pk", flat=True):
        rescoring.work_on(rescore_id)


def submit(viewer, public=1.0, private=1.0, text=None, grade=True, **options):
    submission = intake.submit(viewer, upload(predictions(public, private) if text is None else text), **options)
    if grade:
        grading.grade(submission.pk)
        submission.refresh_from_db()
        viewer.competition.refresh_from_db()
    return submission
