"""Turning what the user said into facts, and answering their questions from what they said."""
