from contextlib import ExitStack

import pytest
from builder import Repo
from ecosystems import PAIRS


@pytest.fixture
def clone(tmp_path):
    """Makes a repository in the folder `work`, with one commit."""
    with ExitStack() as stack:

        def make(name, files, message="Start"):
            made = stack.enter_context(Repo(tmp_path / "work" / name))
            made.commit(message, files, year=2020)
            return made

        yield make


@pytest.fixture
def billing(clone):
    return clone("billing", PAIRS["python"].library, "Charge cards in whole cents")


@pytest.fixture
def shop(clone):
    return clone("shop", PAIRS["python"].application, "Let customers pay")


@pytest.fixture
def linked(billing, shop):
    """Each has the other."""
    shop.memory.add_repository(billing.root)
    billing.memory.add_repository(shop.root)
