import pytest

from github_fixture import github, repository  # noqa: F401
from harness import Bot
from source_fixtures import jenkins, jira, pipermail  # noqa: F401

# Each file goes to one worker, so these start first: none of them should finish alone.
LONGEST_FILES = ["test_github_posting", "test_dashboard_tracker", "test_dashboard",
                 "test_github_runs", "test_github_reading", "test_gitea", "test_replay",
                 "test_jenkins_posting", "test_unattended", "test_github_limits",
                 "test_jenkins_polling", "test_mail_archives", "test_jira", "test_github_chaos"]


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(LONGEST_FILES)}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))


@pytest.fixture
def bot(tmp_path):
    instance = Bot(tmp_path)
    yield instance
    instance.close()
