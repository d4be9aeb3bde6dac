"""The cluster's processes, each started by itself. No Docker engine is involved."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from datetime import timedelta

import boto3
import pytest
import requests
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.management import call_command

from competitions.storage import discard_files, keys_of, store
from podium.operations import cleanup
from submissions import tickets
from tests import builders
from tests.operations.contest import Contest
from tests.services import CHECKOUT, Installation, Postgres, Redis, Service, find_program, free_port

pytestmark = pytest.mark.slow


class S3(Service):
    stop_signal = signal.SIGKILL

    def __init__(self):
        program = find_program("weed", "micromamba install -c conda-forge seaweedfs")
        super().__init__()
        self.env = {
            "PODIUM_S3_BUCKET": "podium",
            "PODIUM_S3_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "podium",
            "AWS_SECRET_ACCESS_KEY": "only-for-this-test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        key, secret = self.env["AWS_ACCESS_KEY_ID"], self.env["AWS_SECRET_ACCESS_KEY"]
        identity = {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        parts = ("master.port", "volume.port", "filer.port")
        ports = [f"-{name}={free_port()}" for name in (*parts, *(f"{part}.grpc" for part in (*parts, "s3.port")))]
        local = ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"]
        files = ["-dir=.", "-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-s3.config=s3.json"]
        small = ["-master.volumeSizeLimitMB=64", "-volume.max=30", "-volume.minFreeSpace=100MiB"]
        session = boto3.Session(key, secret, region_name="us-east-1")
        no_retries = Config(retries={"total_max_attempts": 1})
        self.client = session.client("s3", endpoint_url=self.env["PODIUM_S3_ENDPOINT"], config=no_retries)
        command = [program, "server", "-s3", f"-s3.port={self.port}", *ports, *local, *files, *small]
        self.spawn(command, lambda: self.client.create_bucket(Bucket="podium"), [BotoCoreError, ClientError])


def started(host, *arguments):
    answers = (lambda: requests.get(f"{host.url}/healthz").ok) if "web" in arguments else lambda: True
    host.spawn([*host.program, *arguments], answers, [requests.ConnectionError], env=host.env)
    return host


def test_two_web_hosts_and_two_workers_share_no_disk(postgres_url, redis_url, tmp_path):
    with ExitStack() as running:
        s3 = running.enter_context(S3())
        env = {"DATABASE_URL": postgres_url, "REDIS_URL": redis_url, "PODIUM_SECRET_KEY": "k" * 50, **s3.env}
        hosts = [running.enter_context(Installation(PODIUM_LOG_LEVEL="info", **env)) for _ in range(6)]
        one, two, *workers, slow, beat = hosts
        one.run("migrate")
        for host, command in [
            *((worker, "worker scoring") for worker in workers),
            (slow, "worker slow"),
            (beat, "beat"),
        ]:
            started(host, *command.split())
        for web in (one, two):
            started(web, "web", "--bind", f"127.0.0.1:{web.port}")

        contest, data = Contest(one), os.urandom(20_000_000)
        contest.call("POST", "files/", files={"file": ("images.bin", data)})
        assert contest.call("GET", "files/images.bin/download/", url=two.url).content == data
        rest = contest.call("GET", "files/images.bin/download/", url=two.url, headers={"Range": "bytes=19000000-"})
        assert rest.content == data[19_000_000:]
        with contest.burst([one.url, two.url]):
            contest.await_uploads(30)
        contest.url = two.url
        contest.assert_nothing_lost()
        assert all("tasks.grade" in worker.log for worker in workers)
        assert not [path for host in hosts for path in (host.data_dir / "files").iterdir()]

        one.env["PODIUM_URL"] = two.url
        objects = s3.client.list_objects_v2(Bucket="podium")["KeyCount"]
        one.run("doctor")
        one.run("backup", tmp_path / "site.zip")
        assert s3.client.list_objects_v2(Bucket="podium")["KeyCount"] == objects
        assert (tmp_path / "site.zip").stat().st_size > len(data)

        s3.halt()
        assert requests.get(f"{one.url}/healthz").json()["failing"] == ["storage"]
        assert contest.upload(contest.teams[0]).status_code == 507


def test_a_bucket_serves_two_step_uploads_clean_up_and_restore(settings, monkeypatch, transactional_db, tmp_path):
    with S3() as s3:
        for name, value in s3.env.items():
            monkeypatch.setenv(name, value)
        options = {"bucket": "podium", "endpoint": s3.env["PODIUM_S3_ENDPOINT"]}
        settings.STORAGES = {**settings.STORAGES, "default": {**settings.BUCKET, "OPTIONS": options}}
        host, file = builders.make_competition(), builders.upload(builders.predictions(2, 3))
        competitor = builders.join(host)
        ticket = tickets.issue(competitor, file.name, file.size)
        tickets.keep_file(tickets.open_for_upload(ticket), file)
        submission = tickets.submit(competitor, ticket, "")
        store(host.competition, builders.upload("Nothing refers to this."))
        monkeypatch.setattr(cleanup, "GRACE", -timedelta(minutes=1))
        assert cleanup.clean_up() == 1

        call_command("backup", tmp_path / "site.zip")
        discard_files(host.competition)
        assert not keys_of(host.competition)
        call_command("flush", interactive=False)
        call_command("restore", tmp_path / "site.zip")
        builders.run_workers()
        assert submission.results.values_list("public", "private").get() == (2, 3)


@pytest.fixture(scope="module")
def services():
    program = find_program("docker-compose", "micromamba install -c conda-forge docker-compose")
    command = [
        program,
        "--env-file",
        os.devnull,
        "--profile",
        "tls",
        "config",
        "--no-env-resolution",
        "--format",
        "json",
    ]
    printed = subprocess.run(command, cwd=CHECKOUT, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
    assert printed.returncode == 0, printed.stderr
    return json.loads(printed.stdout)["services"]


def test_compose_opens_only_the_web_ports(services):
    published = {name: [port.get("host_ip") for port in it["ports"]] for name, it in services.items() if "ports" in it}
    assert published == {"web": ["127.0.0.1"], "caddy": [None, None]}


def test_the_compose_commands_and_settings_make_a_working_site(services, tmp_path):
    """Only the names of hosts, ports and folders are changed, from the containers' to local ones."""
    port = free_port()
    local = {
        "/deploy": CHECKOUT / "deploy",
        "/secrets": tmp_path,
        "/data": tmp_path / "data",
        "0.0.0.0:8000": f"127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{port}",
    }

    def here(text):
        return re.sub("|".join(rf"{re.escape(name)}\b" for name in local), lambda found: str(local[found[0]]), text)

    def run(command):
        assert command[0] == "python"
        subprocess.run([sys.executable, *map(here, command[1:])], check=True)

    def host_for(name):
        assert services[name]["command"][0] == "podium"
        env = {variable: here(value) for variable, value in services[name]["environment"].items()}
        return running.enter_context(Installation(**env)), map(here, services[name]["command"][1:])

    with ExitStack() as running:
        run(services["secrets"]["command"])
        password = (tmp_path / services["db"]["environment"]["POSTGRES_PASSWORD_FILE"].split("/")[-1]).read_text()
        database, broker = running.enter_context(Postgres(password)), running.enter_context(Redis())
        database.query(f"CREATE DATABASE {services['db']['environment']['POSTGRES_USER']}")
        local |= {"db:5432": f"127.0.0.1:{database.port}", "redis:6379": f"127.0.0.1:{broker.port}"}
        run(services["secrets"]["command"])  # As at every later start.

        host, arguments = host_for("migrate")
        host.run(*arguments)
        for name in ("worker", "slow-worker", "beat", "web"):
            host, arguments = host_for(name)
            host.url = f"http://127.0.0.1:{port}"
            started(host, *arguments)
        run(services["web"]["healthcheck"]["test"][1:])
        contest = Contest(host)
        with contest.burst():
            host.env["PODIUM_URL"] = host.url
            host.run("doctor")
        contest.assert_nothing_lost()
        checks = {name: services[name]["healthcheck"]["test"][2:] for name in ("worker", "slow-worker", "beat")}
        for arguments in checks.values():
            host.run(*arguments)
        broker.halt()
        assert "FAILED  broker" in host.run(*checks["worker"], check=False).stdout
        assert 201 in [json.loads(line).get("status") for line in host.log.splitlines()]
        assert contest.organizer.token not in host.log
