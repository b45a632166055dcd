"""Plain text: its words, its sentences, and the terminal."""
