"""Whole days on the real model."""
