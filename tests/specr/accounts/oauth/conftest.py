import pytest

from tests.support.connector import Connector


@pytest.fixture
def user(django_user_model):
    return django_user_model.objects.create_user("writer", is_staff=True)


@pytest.fixture
def connector(user):
    return Connector(user)
