"""Any sequence of calls gives the references' results and exception types. The seed is fixed."""

from collections import Counter

import pytest

pytest.importorskip("Crypto", minversion="4")  # 3.x has faults that we do not copy
hypothesis = pytest.importorskip("hypothesis")

pytest.register_assert_rewrite("machine")

import machine  # noqa: E402
from hypothesis.stateful import run_state_machine_as_test  # noqa: E402


@pytest.mark.parametrize(
    "kind", [machine.Ciphers, machine.Gcm, machine.Hashes, machine.Macs, machine.Hashlib]
)
def test_same_calls(device, kind):
    tally, jobs = Counter(), device.counters().jobs
    settings = hypothesis.settings(max_examples=150, stateful_step_count=40)
    run_state_machine_as_test(lambda: kind(device, tally), settings=settings)

    # Agreement means little unless calls were both accepted and refused.
    assert all(tally[method, True] and tally[method, False] for method in kind.METHODS), tally
    assert device.counters().jobs > jobs
