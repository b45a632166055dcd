"""Checks that do not depend on the language model."""
