import hashlib
import io
import random
import zipfile

import pytest
from django.core.files.uploadedfile import TemporaryUploadedFile

from competitions import archives, data_files, lifecycle, storage
from podium.downloads import send_stored
from submissions import corrections
from tests.builders import join, make_competition, predictions, submit, upload
from tests.rules.steps import labelled, refused

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]
LABELS, OTHER_LABELS = labelled([n * 7 % 101 for n in range(100)]), labelled([n * 13 % 103 for n in range(100)])
DIGITS = b"0123456789"


def names(viewer):
    return [file.name for file in data_files.files_for(viewer) if not file.generated]


def download(rf, file, **headers):
    response = send_stored(rf.get("/", headers=headers), file, "file.bin")
    return response.status_code, response.get("Content-Range"), response.getvalue()


def test_a_file_has_a_safe_name_a_size_a_checksum_and_a_preview(host):
    file = data_files.add_file(host, upload("a;b\n1;2\n", "my train?.csv"))
    assert (file.name, file.size, file.sha256) == ("my_train_.csv", 8, hashlib.sha256(b"a;b\n1;2\n").hexdigest())
    assert file.preview == {"header": ["a", "b"], "rows": [["1", "2"]], "columns": 2}


@pytest.mark.parametrize("size", [0, 7, 3_000_001])
def test_a_spooled_upload_is_stored_whole_with_its_checksum(host, size):
    content = random.Random(size).randbytes(size)
    with TemporaryUploadedFile("spooled.bin", None, size, None) as spooled:
        spooled.write(content)
        stored = storage.store(host.competition, spooled)
    assert (stored.size, stored.sha256) == (size, hashlib.sha256(content).hexdigest())
    with storage.local_path(stored.key) as path:
        assert path.read_bytes() == content


def test_a_file_with_the_targets_is_published_only_when_confirmed():
    host = make_competition(LABELS)
    ann = join(host)
    with refused("holds_targets"):
        data_files.add_file(host, upload(LABELS, "test.csv"))
    assert names(host) == []
    data_files.add_file(host, upload(LABELS, "test.csv"), confirm=True)
    corrections.set_solution(host, upload(LABELS + "100,1\n"))
    assert names(ann) == ["test.csv"]


def test_a_file_that_turns_out_to_hold_the_targets_stays_withheld_through_corrections():
    host = make_competition(None)
    data_files.add_file(host, upload(LABELS, "test.csv"))
    with refused("not_withheld"):
        data_files.confirm_file(host, "test.csv")
    for text in (LABELS, OTHER_LABELS):
        corrections.set_solution(host, upload(text))
        with refused("not_ready", "test.csv"):
            lifecycle.launch(host)
    data_files.confirm_file(host, "test.csv")
    lifecycle.launch(host)
    assert names(join(host)) == ["test.csv"]


def test_files_are_held_against_a_solution_that_is_still_being_rescored_with():
    host = make_competition(LABELS)
    ann = join(host)
    data_files.add_file(host, upload(OTHER_LABELS, "extra.csv"))
    submit(ann, text=LABELS)
    corrections.set_solution(host, upload(OTHER_LABELS))
    with refused("holds_targets"):
        data_files.add_file(host, upload(OTHER_LABELS, "test.csv"))
    with refused("not_found"):
        data_files.file_for(ann, "extra.csv")


def test_the_generated_sample_overwrites_no_file_of_the_organizers(host):
    own = data_files.add_file(host, upload(predictions(5, 5), "sample_submission.csv"))
    data_files.add_file(host, upload(predictions(6, 6), "example_submission.csv"))
    data_files.remove_file(host, "example_submission.csv")
    assert list(host.competition.files.values_list("key", "is_sample")) == [(own.key, True)]


def test_the_generated_sample_tells_nothing_of_the_order_of_the_solution(rf):
    host = make_competition("id,y\n9,1\n4,1\n7,2\n1,3\n")
    rows = [line.split(",") for line in download(rf, host.competition.files.get())[2].decode().split()[1:]]
    assert [row[0] for row in rows] == ["1", "4", "7", "9"]
    assert len({row[1] for row in rows}) == 1


def test_the_archive_holds_what_is_published_now(rf):
    host = make_competition(LABELS)
    ann = join(host)

    def contents():
        archive = zipfile.ZipFile(io.BytesIO(download(rf, archives.archive_for(ann))[2]))
        return {name: archive.read(name) for name in archive.namelist() if name != "sample_submission.csv"}

    data_files.add_file(host, upload(OTHER_LABELS, "extra.csv"))
    data_files.add_file(host, upload(DIGITS, "notes.txt"))
    assert contents() == {"extra.csv": OTHER_LABELS.encode(), "notes.txt": DIGITS}
    assert archives.archive_for(ann) == archives.archive_for(ann)
    corrections.set_solution(host, upload(OTHER_LABELS))
    assert contents() == {"notes.txt": DIGITS}


def test_a_large_archive_is_left_to_a_worker(host, monkeypatch):
    monkeypatch.setattr(archives, "BUILD_AT_ONCE_BYTES", 0)
    with refused("throttled", "being prepared"):
        archives.archive_for(host)
    assert archives.build_archive(host.competition) == archives.archive_for(host)


def test_downloads_resume(host, rf):
    file = data_files.add_file(host, upload(DIGITS, "data.bin"))
    expected = {
        "": (200, None, DIGITS),
        "bytes=0-0": (206, "bytes 0-0/10", b"0"),
        "bytes=7-": (206, "bytes 7-9/10", b"789"),
        "bytes=8-99": (206, "bytes 8-9/10", b"89"),
        "bytes=-2": (206, "bytes 8-9/10", b"89"),
        "bytes=10-": (416, "bytes */10", b""),
        "bytes=0-1,4-5": (200, None, DIGITS),
        f"bytes={'9' * 5000}-": (200, None, DIGITS),
    }
    assert {asked: download(rf, file, range=asked) for asked in expected} == expected
    assert download(rf, file, range="bytes=7-", if_range=f'"{file.sha256}"')[2] == b"789"
    assert download(rf, file, range="bytes=7-", if_range='"an older file"')[2] == DIGITS
