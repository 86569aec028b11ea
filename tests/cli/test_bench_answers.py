"""Workloads for which a board may have no reference carry their answers."""

import pytest

import aesha3
import groestl_model
from aesha3.bench import cycles, libraries, workloads


class Model(libraries.Library):
    def hmac_many(self, algorithm, key, messages):
        inner, outer = (bytes(byte ^ pad for byte in key.ljust(64, b"\0")) for pad in (0x36, 0x5C))
        return [groestl_model.digest(outer + groestl_model.digest(inner + m)) for m in messages]


@pytest.mark.parametrize("sizes", [(2**16, 62), (2**20, 1000)], ids=["quick", "full"])
def test_the_answers_are_the_models(sizes):
    model = Model(libraries.reference()._package)
    for workload in workloads.sealing(libraries.GROESTL, *sizes):
        assert workloads.fingerprint(workload.run(model)) == workload.answer


@pytest.mark.parametrize("size", [2**16, 2**20], ids=["quick", "full"])
def test_the_answers_of_newer_algorithms_are_pycryptodomes(size):
    gcm_siv = [each for each in workloads.other_modes(size // 4) if each.name == workloads.GCM_SIV]
    for workload in workloads.twelve_rounds(size) + workloads.sectors(size // 4) + gcm_siv:
        assert workloads.fingerprint(workload.run(libraries.reference())) == workload.answer


def test_a_device_that_is_wrong_in_every_hmac_is_caught(monkeypatch):
    def spoiled(method):
        return lambda *args: [each[:-1] + bytes([each[-1] ^ 1]) for each in method(*args)]

    quick = workloads.sealing(libraries.GROESTL, 2**16, 62)
    with aesha3.open("groestl", backend="sim") as device:
        assert all(cycles.checked(device, workload).cycles for workload in quick)
        monkeypatch.setattr(aesha3.Device, "hmac_many", spoiled(aesha3.Device.hmac_many))
        sealing = spoiled(libraries.OnDevice.encrypt_many)
        monkeypatch.setattr(libraries.OnDevice, "encrypt_many", sealing)
        for workload in quick:
            with pytest.raises(libraries.MismatchError, match="CtrHmac"):
                cycles.checked(device, workload)
