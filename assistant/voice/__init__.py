"""Speakable text and the voices that speak it."""
