"""The only code that does I/O: the same on a board and in the simulator."""
