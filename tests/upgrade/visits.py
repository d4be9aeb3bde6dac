"""Using a running site as its people, and noting what it shows them."""

import base64
import json
import re

import requests

from tests.services import wait_for

PASSWORD = "correct horse battery"


class Visits:
    def __init__(self, site, tokens):
        self.site, self.tokens = site, tokens

    def call(self, who, method, path, **options):
        headers = {"Authorization": f"Bearer {self.tokens[who]}"}
        reply = requests.request(method, f"{self.site.url}/api/v1/{path}", headers=headers, timeout=60, **options)
        assert reply.ok, (path, reply.text)
        return reply

    def read(self, who, path):
        """A reply as it can be stored and compared, without the site's address."""
        reply = self.call(who, "GET", path)
        if reply.headers["Content-Type"] != "application/json":
            return base64.b64encode(reply.content).decode()
        return json.loads(reply.text.replace(self.site.url, ""))

    def submit(self, who, slug, text):
        """Return the submission once it is graded."""
        sent = self.call(who, "POST", f"competitions/{slug}/submissions/", files={"file": ("mine.csv", text)}).json()
        return wait_for(lambda: (it := self.read(who, f"submissions/{sent['id']}/"))["status"] != "pending" and it)

    def fill_in(self, path, **fields):
        """Send a page's form from a new browser, and return the page that follows."""
        browser = requests.Session()
        page = browser.get(path if path.startswith("http") else self.site.url + path)
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        return browser.post(page.url, {"csrfmiddlewaretoken": token, **fields})


def predictions(miss):
    """The targets are the rows' numbers. Under MAE this misses them by `miss` on average, on either split."""
    return "id,y\n" + "".join(f"r{row:03},{row + miss * 2 * (row // 2 % 2)}\n" for row in range(41))
