"""Cuts a call's work into jobs, and puts their results together. `aesha3.driver` carries them."""
