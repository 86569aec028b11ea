"""Input that arrives while the IP wipes itself waits, and none of it is lost."""

import random

import pytest

import built_profiles
from aesha3 import layout, profiles
from aesha3.driver.core import Core
from aesha3.driver.dma import DmaLink
from aesha3.sim import SimBackend
from batches import Batch


@pytest.mark.parametrize("profile", built_profiles.NAMES)
def test_a_batch_sent_during_a_wipe(profile):
    backend = SimBackend(profiles.load(profile))
    core = Core(backend)
    link = DmaLink(backend, backend.dma, core)
    jobs, results = Batch(random.Random(0), core.capabilities).sponge(100).finished()
    source, target = backend.allocate(len(jobs)), backend.allocate(len(results))
    source.view[:] = jobs
    link.reset()

    session = layout.STATUS_SESSION.get(backend.core[layout.STATUS])
    backend.core[layout.RESET] = layout.RESET_SESSION.put(session)
    link.start(source, 0, len(jobs), (target, 0, len(results)))
    assert layout.STATUS_WIPING.get(backend.core[layout.STATUS])
    link.finish()
    assert target.view == results
