from django.urls import path

from podium.api.endpoint import Endpoint, operation
from podium.api.replies import FILE
from podium.starter.sending import send_notebook


class StarterNotebook(Endpoint):
    @operation("Download the starter notebook", reply=FILE, submit_token=True)
    def get(self) -> object:
        """A Jupyter notebook that trains a baseline and submits it. Where there can be none, a 409 says why."""
        return send_notebook(self.request, self.viewer)


urlpatterns = [path("competitions/<slug:slug>/starter/", StarterNotebook.as_view())]
