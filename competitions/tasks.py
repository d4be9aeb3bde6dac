from celery import shared_task

from competitions.archives import build_archive
from competitions.models import Competition


@shared_task
def pack_data(competition_id: int) -> None:
    if competition := Competition.objects.filter(pk=competition_id).first():
        build_archive(competition)
