"""The composed authenticated modes on other links and profiles, and with each transfer failing."""

import itertools

import pytest
from calls import KEY, LONG, Opening, Sealing, authenticated, check_at_rest, noise, shrink

import aesha3
from aesha3.Cipher import AES
from aesha3.Hash import CMAC
from aesha3.modes import composed

MODES = {name: getattr(AES, f"MODE_{name}") for name in ("CCM", "EAX", "SIV", "GCM_SIV", "OCB")}


def failures(dev, monkeypatch, make):
    """Yield each call and its error, with its first batch failing, then its second, and so on."""
    link, left = type(dev.transport.link), 0
    finish = link.finish

    def failing(self):
        nonlocal left
        finish(self)
        if (left := left - 1) == 0:
            raise aesha3.DmaError("planted")

    monkeypatch.setattr(link, "finish", failing)
    for count in itertools.count(1):
        call, left = make(), count
        try:
            result = call.run()
        except aesha3.DmaError as error:
            check_at_rest(dev)
            yield call, error
        else:
            assert count > 1
            call.check_result(result)
            return


@pytest.mark.parametrize("name", [name for name in MODES if name != "OCB"])
@pytest.mark.parametrize("kind", [Sealing, Opening])
@pytest.mark.parametrize(("size", "in_dma"), [(40, False), (LONG, False), (LONG, True)])
def test_each_failure_in_place(simulated, monkeypatch, name, kind, size, in_dma):
    shrink(monkeypatch)
    dev, exposed = simulated(), False
    for call, error in failures(dev, monkeypatch, lambda: kind(size, in_dma, dev, MODES[name])):
        call.check_failure(error)
        exposed |= error.consumed > 0
    synthetic = kind is Sealing and "SIV" in name  # a part of its ciphertext would be of no use
    assert exposed == (size == LONG and not synthetic)


class Returning:
    def __init__(self, dev, mode, opens):
        self.cipher, *self.sealed = authenticated(dev, mode, noise(LONG + 5))
        self.opens = opens

    def run(self):
        if self.opens:
            return self.cipher.decrypt_and_verify(*self.sealed)
        return list(self.cipher.encrypt_and_digest(noise(LONG + 5)))

    def check_result(self, result):
        assert result == (noise(LONG + 5) if self.opens else self.sealed)


@pytest.mark.parametrize("name", MODES)
@pytest.mark.parametrize("opens", [False, True])
def test_a_failure_with_no_output_changes_nothing(simulated, monkeypatch, name, opens):
    shrink(monkeypatch)
    dev = simulated()
    for call, error in failures(dev, monkeypatch, lambda: Returning(dev, MODES[name], opens)):
        assert error.consumed == 0
        call.check_result(call.run())


@pytest.mark.parametrize("name", ["GCM", "CCM", "EAX", "SIV", "GCM_SIV"])
def test_a_failure_zeroes_a_separate_output(simulated, monkeypatch, name):
    shrink(monkeypatch)
    dev, exposed = simulated(), False

    def make():
        call = Opening(LONG, False, dev, getattr(AES, f"MODE_{name}"))
        call.run = lambda: call.cipher.decrypt_and_verify(call.secret, call.tag, call.buffer)
        return call

    for call, error in failures(dev, monkeypatch, make):
        assert (call.buffer, error.completed) == (bytes(LONG), 0)
        if error.consumed:
            exposed = True
            with pytest.raises(TypeError, match="failed part-way"):
                call.run()
        else:
            call.check_result(call.run())
    assert exposed


@pytest.fixture
def private(monkeypatch):
    """The buffers that the modes make for their results."""
    files, make = [], composed.result_file
    monkeypatch.setattr(composed, "result_file", lambda size: files.append(make(size)) or files[-1])
    return files


def are_zero(files):
    return bool(files) and not any(any(file.getvalue()) for file in files)


@pytest.mark.parametrize(
    ("name", "in_place"),
    [*itertools.product(("CCM", "SIV", "GCM_SIV"), (False, True)), ("OCB", False)],
)
def test_a_wrong_tag_zeroes_the_private_plaintext(simulated, private, name, in_place):
    cipher, secret, tag = authenticated(simulated(), MODES[name], noise(5003))
    secret = bytearray(secret)
    secret[0] ^= 1
    with pytest.raises(ValueError, match="MAC check"):
        cipher.decrypt_and_verify(secret, tag, *[secret] * in_place)
    assert are_zero(private)


@pytest.mark.parametrize("size", [40, 5003])
def test_eax_decrypts_nothing_under_a_wrong_tag(simulated, monkeypatch, size):
    cipher, secret, _ = authenticated(simulated(), AES.MODE_EAX, noise(size))
    monkeypatch.setattr(composed.Text, "apply", lambda *_: pytest.fail("it made plaintext"))
    with pytest.raises(ValueError, match="MAC check"):
        cipher.decrypt_and_verify(secret, bytes(16))


@pytest.mark.parametrize("name", MODES)
def test_a_fault_zeroes_the_private_plaintext(simulated, monkeypatch, private, name):
    shrink(monkeypatch)
    dev = simulated()
    zeroed = [
        are_zero(private)
        for _ in failures(dev, monkeypatch, lambda: Returning(dev, MODES[name], True))
        if private
    ]
    assert set(zeroed) == {True}


@pytest.mark.parametrize("name", MODES)
def test_a_long_plaintext_is_handed_over_with_no_copy(simulated, private, name):
    cipher, *sealed = authenticated(simulated(), MODES[name], noise(5003))
    assert cipher.decrypt_and_verify(*sealed) is private[0].getvalue()


@pytest.mark.parametrize("name", MODES)
@pytest.mark.parametrize(
    ("link", "sizes"),
    [({"length_bits": 14}, (16_384, 33_000)), ({"dma": False}, (4200,))],
    ids=["14-bit", "window"],
)
def test_other_links(simulated, name, link, sizes):
    dev = simulated(**link)
    for size in sizes:
        cipher, *sealed = authenticated(dev, MODES[name], noise(size))
        assert list(cipher.encrypt_and_digest(noise(size))) == sealed
    check_at_rest(dev)


def test_a_profile_names_those_that_have_what_it_lacks():
    with aesha3.open("groestl") as dev:
        ocb, *sealed = authenticated(dev, AES.MODE_OCB, noise(40))
        for call in (
            lambda: AES.new(KEY, AES.MODE_GCM_SIV, device=dev),
            lambda: ocb.decrypt_and_verify(*sealed),
        ):
            with pytest.raises(aesha3.UnsupportedError, match=r"these profiles do: .*pynq-z2"):
                call()
        assert list(ocb.encrypt_and_digest(noise(40))) == sealed
        for name in "CCM", "EAX", "SIV":
            cipher, *sealed = authenticated(dev, MODES[name], noise(40))
            assert cipher.decrypt_and_verify(*sealed) == noise(40)


def test_cmac_needs_aes():
    with (
        aesha3.open("keccak-basic") as dev,
        pytest.raises(aesha3.UnsupportedError, match="pynq-z2"),
    ):
        CMAC.new(KEY, ciphermod=AES, device=dev)
