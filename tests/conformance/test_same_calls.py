"""Any sequence of calls gives the references' results and exception types. The seed is fixed."""

from collections import Counter

import pytest

from reference import AES

pytest.importorskip("Crypto", minversion="4")  # 3.x has faults that we do not copy
hypothesis = pytest.importorskip("hypothesis")

pytest.register_assert_rewrite("machine", "cipher_machines")

import cipher_machines  # noqa: E402
import machine  # noqa: E402
from hypothesis.stateful import run_state_machine_as_test  # noqa: E402

HASHES = [machine.Hashes, machine.Keccak, machine.TupleHash, machine.Hashlib]
MACHINES = [*cipher_machines.MACHINES, *HASHES, machine.Macs, machine.Cmac]


def test_every_mode_has_a_machine():
    modes = {value for name, value in vars(AES).items() if name.startswith("MODE_")}
    assert {kind.MODE for kind in cipher_machines.MACHINES} == modes


@pytest.mark.parametrize("scale", [1, pytest.param(10, marks=pytest.mark.monte_carlo_full)])
@pytest.mark.parametrize("kind", MACHINES)
def test_same_calls(device, kind, scale):
    tally, jobs = Counter(), device.counters().jobs
    settings = hypothesis.settings(max_examples=scale * kind.EXAMPLES, stateful_step_count=40)
    run_state_machine_as_test(lambda: kind(device, tally), settings=settings)

    # Agreement means little unless calls were both accepted and refused.
    assert all(tally[method, True] and tally[method, False] for method in kind.METHODS), tally
    assert device.counters().jobs > jobs
