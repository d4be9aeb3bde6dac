import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from podium.operations.lending import ConnectionLender

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "podium.settings")

application = ConnectionLender(get_wsgi_application(), max(2, settings.WEB_CONNECTIONS // settings.WEB_PROCESSES))
