"""Ready-to-paste commands that submit to one competition. They read the token from PODIUM_TOKEN."""

import json
import shlex
from dataclasses import dataclass

from django.http import HttpRequest

from competitions.models import Competition
from podium.addresses import absolute_url

CURL = """\
curl -sS --fail-with-body -H "Authorization: Bearer $PODIUM_TOKEN" \\
  -F file=@submission.csv --form-string description="First try" \\
  {submissions}

# A moment later, your newest submission has its score:
curl -sS --fail-with-body -H "Authorization: Bearer $PODIUM_TOKEN" \\
  {newest}
"""

PYTHON = """\
import os, time, requests

def call(method, path, **options):
    headers = {{"Authorization": "Bearer " + os.environ["PODIUM_TOKEN"]}}
    reply = requests.request(method, {api} + path, headers=headers, **options)
    if not reply.ok:
        raise RuntimeError(reply.text)
    return reply.json()

with open("submission.csv", "rb") as file:
    sent = call("POST", {path},
                files={{"file": file}}, data={{"description": "First try"}})
while sent["status"] == "pending":
    time.sleep(0.5)
    sent = call("GET", f"submissions/{{sent['id']}}/")
print(sent["error"] or sent["public_score"])
"""

R = """\
library(httr)

api <- {api}
auth <- add_headers(Authorization = paste("Bearer", Sys.getenv("PODIUM_TOKEN")))
answer <- function(reply) if (http_error(reply)) stop(content(reply)$message) else content(reply)

sent <- answer(POST(paste0(api, {path}), auth,
                    body = list(file = upload_file("submission.csv"), description = "First try")))
while (sent$status == "pending") {{
  Sys.sleep(0.5)
  sent <- answer(GET(sprintf("%ssubmissions/%.0f/", api, sent$id), auth))
}}
print(if (sent$status == "scored") sent$public_score else sent[["error"]])
"""

KAGGLE = """\
pip install kaggle six
curl -sSfO {launcher}

python podium_kaggle.py competitions download {slug}
python podium_kaggle.py competitions submit {slug} -f submission.csv -m "First try" --wait
"""


@dataclass(frozen=True)
class Snippet:
    key: str
    title: str
    code: str


def submit_snippets(request: HttpRequest, competition: Competition) -> list[Snippet]:
    api, path = absolute_url(request, "/api/v1/"), f"competitions/{competition.slug}/submissions/"
    in_shell = {
        "submissions": shlex.quote(api + path),
        "newest": shlex.quote(f"{api}{path}?page_size=1"),
        "launcher": shlex.quote(f"{api}podium_kaggle.py"),
        "slug": shlex.quote(competition.slug),
    }
    in_code = {"api": json.dumps(api), "path": json.dumps(path)}
    return [
        Snippet("curl", "curl", CURL.format(**in_shell)),
        Snippet("python", "Python", PYTHON.format(**in_code)),
        Snippet("r", "R", R.format(**in_code)),
        Snippet("kaggle", "Kaggle CLI", KAGGLE.format(**in_shell)),
    ]
