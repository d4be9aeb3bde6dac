import pytest

from tests.builders import join, make_competition


@pytest.fixture
def host(db):
    return make_competition(title="Cup")


@pytest.fixture
def ada(host):
    return join(host, "ada")


@pytest.fixture
def bob(host):
    return join(host, "bob")
