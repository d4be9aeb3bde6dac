import pytest
import requests
from django.apps import apps
from django.contrib.auth import authenticate
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from accounts.users import create_user
from competitions import data_files
from competitions.models import DataFile
from podium.operations import backup
from podium.operations.references import referenced_keys
from tests import builders
from tests.operations.contest import Contest, file_of
from tests.services import Installation

in_transactions = pytest.mark.django_db(transaction=True)


def everything():
    rows = {model: list(model._base_manager.order_by("pk").values()) for model in apps.get_models(True)}
    return rows, {key: default_storage.open(key).read() for key in referenced_keys(rows)}


def wipe():
    for key in referenced_keys(apps.get_models()):
        default_storage.delete(key)
    call_command("flush", interactive=False)


@pytest.fixture
def host():
    host = builders.make_competition(title="Zoë’s “quoted”\u2028title")
    builders.submit(builders.join(host), 0.1 + 0.2, 1e-300)
    return host


@in_transactions
def test_every_row_and_file_survives(host, tmp_path):
    create_user("ann", "a long passphrase")
    before, target = everything(), tmp_path / "site.zip"
    call_command("backup", target)
    assert target.stat().st_mode & 0o777 == 0o600
    with pytest.raises(CommandError, match="in use"):
        call_command("restore", target)

    wipe()
    damaged = tmp_path / "damaged.zip"
    damaged.write_bytes(target.read_bytes().replace(b"id,y\n1,0.3", b"id,y\n1,0.4"))
    with pytest.raises(CommandError, match="damaged"):
        call_command("restore", damaged)
    call_command("restore", target)
    assert everything() == before
    assert authenticate(None, username="ann", password="a long passphrase")
    assert builders.submit(builders.join(host)).status == "scored"


@in_transactions
def test_a_file_replaced_during_the_backup(host, tmp_path, monkeypatch):
    data_files.add_file(host, builders.upload("old", "notes.txt"))
    copy_file = backup._copy_file

    def replace_first(archive, key):
        monkeypatch.setattr(backup, "_copy_file", copy_file)
        data_files.add_file(host, builders.upload("new", "notes.txt"))
        return copy_file(archive, key)

    monkeypatch.setattr(backup, "_copy_file", replace_first)
    call_command("backup", tmp_path / "site.zip")
    wipe()
    call_command("restore", tmp_path / "site.zip")
    assert default_storage.open(DataFile.objects.get(name="notes.txt").key).read() == b"new"


@in_transactions
def test_a_lost_file_is_named_and_the_rest_is_saved(host, tmp_path):
    lost = host.competition.submissions.get().key
    default_storage.delete(lost)
    with pytest.raises(CommandError, match=lost):
        call_command("backup", tmp_path / "site.zip")
    wipe()
    call_command("restore", tmp_path / "site.zip")
    assert host.competition.standings.count() == 2


@pytest.mark.slow
def test_a_busy_embedded_site_moves_to_postgresql_and_back(start_site, postgres_url, redis_url, tmp_path):
    def moved(site, contest, name, **env):
        with contest.burst():
            acknowledged = dict(contest.sent)
            site.run("backup", tmp_path / f"{name}.zip")
        site.stop()
        with Installation(PODIUM_DATA_DIR=tmp_path / name, **env) as empty:
            empty.run("restore", tmp_path / f"{name}.zip")
        site = start_site(PODIUM_DATA_DIR=tmp_path / name, **env)
        contest.sent, contest.url = acknowledged, site.url
        return site

    site = start_site()
    contest, old_url = Contest(site), site.url
    site = moved(site, contest, "cluster", DATABASE_URL=postgres_url, REDIS_URL=redis_url)
    site = moved(site, contest, "embedded")
    contest.assert_nothing_lost()
    for number, (team, value) in contest.sent.items():
        assert contest.call("GET", f"/submissions/{number}/download/", team).text == file_of(value)
    assert 'type="password"' in requests.get(contest.organizer.link.replace(old_url, site.url)).text
