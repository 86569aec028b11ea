"""What public calls cost on a board: projected from counts, or measured on one."""
