"""Switching activity of real work: as SAIF for Vivado, and as toggles on Yosys's netlist."""
