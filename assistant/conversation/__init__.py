"""Who has the floor, what was said, and what the model is asked."""
