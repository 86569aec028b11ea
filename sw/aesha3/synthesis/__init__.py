"""Measures the RTL with open tools: area, logic depth and a routed clock.

It needs the sim extra, which a board does without, so the commands import it late.
"""
