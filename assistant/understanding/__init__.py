"""What a turn asks for and what it implies, worked out without the language model."""
