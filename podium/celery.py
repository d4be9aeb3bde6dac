from celery import Celery

app = Celery("podium")
app.autodiscover_tasks()
