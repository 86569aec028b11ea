"""Stands in for the package that installs tools. The emulated Python uses those of the host."""
