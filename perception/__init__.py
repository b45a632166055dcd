"""Signals in, percepts out."""
