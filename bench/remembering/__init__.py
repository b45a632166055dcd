"""Measures the answers that memory gives, through the real loop and model."""
