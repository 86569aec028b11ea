"""Stands in for Vitis's Python module, with only the calls and arguments below.

It records the application in WORKSPACE/record. VITIS_FAILS names a build that makes nothing.
"""

import atexit
from os import _exit, environ
from pathlib import Path


def _record(workspace, line):
    with (workspace / "record").open("a") as file:
        print(line, file=file)


class _Platform:
    def __init__(self, product):
        self.product = product

    def build(self):
        if environ["VITIS_FAILS"] != type(self).__name__[1:].lower():
            self.product.parent.mkdir(parents=True)
            self.product.touch()


class _App(_Platform):
    def import_files(self, from_loc, files, dest_dir_in_cmp):
        assert dest_dir_in_cmp == "src"
        for name in files:
            assert Path(from_loc, name).is_file()
            _record(self.product.parents[2], f"source {name}")

    def set_app_config(self, key, values):
        assert key == "USER_COMPILE_OPTIMIZATION_LEVEL"
        _record(self.product.parents[2], f"optimisation {values}")


class _Client:
    def set_workspace(self, path):
        self._workspace = Path(path)
        assert not any(self._workspace.iterdir())

    def create_platform_component(self, name, hardware, /, *, os, cpu, domain_name):
        assert os == "standalone"
        assert Path(hardware).is_file()
        _record(self._workspace, f"processor {cpu}")
        self._domain = domain_name
        self._platform = _Platform(self._workspace / name / "export" / name / f"{name}.xpfm")
        return self._platform

    def create_app_component(self, name, platform, domain, template):
        assert Path(platform).samefile(self._platform.product)
        assert (domain, template) == (self._domain, "empty_application")
        return _App(self._workspace / name / "build" / f"{name}.elf")


def create_client():
    atexit.register(_exit, 3)  # the real server would be left running
    return _Client()


def dispose():
    atexit.unregister(_exit)
