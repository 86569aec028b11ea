"""Measurements of the public API. Each result is checked against pycryptodome."""
