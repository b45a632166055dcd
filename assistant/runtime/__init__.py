"""Builds the real parts, and runs the loop on the real clock."""
