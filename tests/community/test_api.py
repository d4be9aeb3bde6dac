"""`Api` holds every reply against the OpenAPI document."""

from community.handing_in import MAX_ATTACHMENT_BYTES
from tests.api.calls import Api
from tests.builders import upload
from tests.community.scenes import appoint, finish, merge


def test_discussion(host, ada, bob):
    staff, author, reader, public = Api(host), Api(ada), Api(bob), Api().at(host)
    number = author.post("./topics/", 201, title="Code", body="    indented")["id"]
    topic, post = f"./topics/{number}/", f"./posts/{number}/"
    reply = reader.post(f"{topic}replies/", 201, body="Thanks")
    assert (reply["topic"], reply["author"]) == (number, "bob")
    assert reader.put(f"{post}vote/")["voted"] is True
    assert author.patch(post, title="My code")["body"] == "    indented"
    found = public.get("./topics/", search="thanks", order="votes")["results"]
    assert [(it["title"], it["votes"], it["voted"], it["replies"]) for it in found] == [("My code", 1, False, 1)]
    assert reader.delete(f"{post}vote/", 200)["votes"] == 0
    assert staff.patch(topic, pinned=True)["pinned"] and staff.patch(topic, locked=True)["pinned"]
    assert reader.post(f"{topic}replies/", 409, body="More")["code"] == "locked"
    staff.post(f"{post}hide/", reason="Off topic")
    public.get(f"{topic}replies/", 404)
    staff.post(f"{post}restore/")
    assert public.column(f"{topic}replies/", "body") == ["Thanks"]
    author.delete(post)
    assert public.get(topic)["deleted"] is True
    public.post("./topics/", 401, title="Hello", body="there")
    Api(ada, "submit").post("./topics/", 403, title="Hello", body="there")


def test_announcements(host, ada):
    staff, script = Api(host), Api(ada, "submit")
    news = f"./announcements/{staff.post('./announcements/', 201, title='New data')['id']}/"
    assert staff.patch(news, body="Download it again")["title"] == "New data"
    assert script.column("./announcements/", "body") == ["Download it again"]
    Api(ada).delete(news, 403)
    staff.delete(news)
    assert script.get("./announcements/")["count"] == 0


def test_writeups_marks_and_awards(host, ada):
    staff, judge, team, public = Api(host), Api(appoint(host, "judy")), Api(ada), Api().at(host)
    team.get("./team/writeup/", 404)
    assert team.put("./team/writeup/", body="Trees", links=["example.org"])["attachment"] is None
    attached = team.put("./team/writeup/attachment/", file=upload("slides", "talk.pdf"))
    too_large = upload(bytes(MAX_ATTACHMENT_BYTES + 200_000))
    assert team.put("./team/writeup/attachment/", 413, file=too_large)["code"] == "too_large"
    writeup, file = f"./writeups/{ada.team_id}/", f"./attachments/{attached['attachment']['id']}/"
    assert judge.get(file) == b"slides"
    criterion = staff.post("./rubric/", 201, title="Clarity", max_points=5)["id"]
    staff.put(f"./rubric/{criterion}/", title="Clarity", max_points=10)
    assert judge.put(f"{writeup}marks/", 400, points={"Clarity": 7})["field"] == "points"
    judge.put(f"{writeup}marks/", points={criterion: 7.5}, version=attached["version"])
    assert judge.get(f"{writeup}marks/")["points"] == {str(criterion): 7.5}
    assert staff.column("./writeups/totals/", "mean") == [None]
    staff.post("./writeups/totals/open/", 204)
    assert staff.column("./writeups/totals/", "totals") == [[{"judge": "judy", "total": 7.5}]]
    award = judge.post("./awards/", 201, team_id=ada.team_id, title="Clearest")["id"]
    assert public.column("./awards/", "team") == public.column("./writeups/", "team") == []
    assert public.column("./rubric/", "max_points") == [10]
    finish(host)
    assert public.column("./awards/", "team") == public.column("./writeups/", "team") == ["ada"]
    public.get(file, 401)
    staff.post(f"{writeup}hide/", reason="Quotes the data")
    public.get(writeup, 404)
    staff.post(f"{writeup}restore/")
    team.delete("./team/writeup/attachment/")
    assert (public.get(writeup)["body"], public.get(writeup)["attachment"]) == ("Trees", None)
    staff.delete(f"./awards/{award}/")
    staff.delete(f"./rubric/{criterion}/")
    team.delete("./team/writeup/")
    assert public.column("./awards/", "team") == public.column("./writeups/", "team") == []


def test_writeups_that_a_merge_set_aside(ada, bob):
    team = Api(ada)
    first, second = (api.put("./team/writeup/", body="text")["id"] for api in (team, Api(bob)))
    merge(ada, bob)
    assert team.column("./team/writeup/spares/", "id") == [second]
    team.post(f"./team/writeup/spares/{second}/")
    team.delete(f"./team/writeup/spares/{first}/")
    assert (team.get("./team/writeup/")["id"], team.column("./team/writeup/spares/", "id")) == (second, [])
