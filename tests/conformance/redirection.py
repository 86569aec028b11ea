"""Puts our constructors in the place of pycryptodome's, and runs its self-tests on them."""

import os
from collections import Counter
from importlib import import_module

import pytest

from reference import HASHES


class Redirection:
    """A pytest plugin. It credits a test to us only if that test called us and passed."""

    def __init__(self, device, monkeypatch):
        self.device, self.monkeypatch = device, monkeypatch
        self.calls = 0
        self.totals = Counter()
        self.failures = {}

    def replace(self, name):
        """Redirect a module, such as ``Hash.SHA3_256``."""
        theirs, ours = import_module(f"Crypto.{name}"), import_module(f"aesha3.{name}")
        translate = {"Hash.CMAC": cmac_arguments, "Hash.HMAC": hmac_arguments}.get(name, unchanged)
        extra = {} if name.startswith("Util.") else {"device": self.device}

        def redirected(function):
            original, replacement = getattr(theirs, function), getattr(ours, function)

            def call(*args, **kwargs):
                if (arguments := translate(*args, **kwargs)) is None:
                    return original(*args, **kwargs)
                self.calls += 1
                return replacement(*arguments[0], **arguments[1], **extra)

            return call

        for function in {"new", "digest", "pad", "unpad"} & vars(theirs).keys():
            self.monkeypatch.setattr(theirs, function, redirected(function))

    def run(self, module, selection):
        """Run the tests that a ``-k`` expression selects from one module of ``Crypto.SelfTest``."""
        self.monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        self.monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
        options = ["-c", os.devnull, "-p", "no:cacheprovider", "-p", "Crypto.SelfTest.plugin"]
        tests = ["--pyargs", f"Crypto.SelfTest.{module}", "-k", selection]
        return pytest.main([*options, *tests, "-q", "--tb=no", "--assert=plain"], plugins=[self])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self):
        calls, jobs = self.calls, self.device.counters().jobs
        yield
        if self.calls > calls:
            jobs = self.device.counters().jobs - jobs
            self.totals.update(tests=1, in_hardware=jobs > 0, calls=self.calls - calls, jobs=jobs)

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.failures[report.nodeid.partition("::")[2]] = report.longreprtext


def unchanged(*args, **kwargs):
    return args, kwargs


def cmac_arguments(key, msg=None, ciphermod=None, *args, **kwargs):
    """Swap the AES module for ours. Other ciphers stay with pycryptodome."""
    if ciphermod is import_module("Crypto.Cipher.AES"):
        ciphermod = import_module("aesha3.Cipher.AES")
    elif ciphermod is not None:
        return None
    return (key, msg, ciphermod, *args), kwargs


def hmac_arguments(key, msg=b"", digestmod=None):
    """Swap a SHA-3 module for ours. A hash object is ours already, if it is SHA-3."""
    package, _, name = getattr(digestmod, "__name__", "").rpartition(".")
    if package == "Crypto.Hash" and name in HASHES.values():
        digestmod = import_module(f"aesha3.Hash.{name}")
    elif not type(digestmod).__module__.startswith("aesha3."):
        return None
    return (key, msg, digestmod), {}
