import json

from django.http import HttpRequest, HttpResponseBase
from django.template.loader import render_to_string
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from podium.addresses import absolute_url
from podium.api.kaggle import browsing, downloading, identity, rpc, submitting
from podium.downloads import send_bytes

# A token that is limited to submitting may call every one of these. Add nothing that it must not do.
METHODS: dict[str, dict[str, rpc.Method]] = {
    "security.OAuthService": {"IntrospectToken": identity.introspect_token},
    "api.v1.DiagnosticsService": {"Hello": identity.hello},
    "competitions.CompetitionApiService": {
        "ListCompetitions": browsing.list_competitions,
        "ListCompetitionPages": browsing.list_pages,
        "GetLeaderboard": browsing.get_leaderboard,
        "DownloadLeaderboard": browsing.download_leaderboard,
        "ListDataFiles": downloading.list_files,
        "DownloadDataFile": downloading.download_file,
        "DownloadDataFiles": downloading.download_all,
        "DownloadSubmission": downloading.download_submission,
        "StartSubmissionUpload": submitting.start_upload,
        "CreateSubmission": submitting.create_submission,
        "GetSubmission": submitting.get_submission,
        "ListSubmissions": submitting.list_submissions,
        "GetSubmissionLimits": submitting.get_limits,
    },
}


@csrf_exempt
@require_POST
def call(request: HttpRequest, service: str, method: str) -> HttpResponseBase:
    # Before any look at credentials: a 401 to one of its OAuth calls makes the client delete its kaggle.com sign-in.
    if method not in METHODS.get(service, {}):
        return rpc.failure(404, f"Podium does not offer this command ({method}).")
    return rpc.answer(request, METHODS[service][method])


@require_safe
def launcher(request: HttpRequest) -> HttpResponseBase:
    site = json.dumps(absolute_url(request, "/").removesuffix("/"))[1:-1]
    script = render_to_string("api/podium_kaggle.py", {"site": site})
    return send_bytes(script.encode(), "podium_kaggle.py", "text/x-python; charset=utf-8")


urlpatterns = [
    path("podium_kaggle.py", launcher, name="kaggle_launcher"),
    re_path(r"^(?P<service>\w+(?:\.\w+)+)/(?P<method>\w+)$", call),
    path(
        "kaggle/uploads/<str:signed>/",
        csrf_exempt(require_http_methods(["PUT"])(submitting.take_upload)),
        name="kaggle_upload",
    ),
    path("kaggle/files/<str:signed>/<str:name>", require_safe(downloading.follow_link), name="kaggle_download"),
]
