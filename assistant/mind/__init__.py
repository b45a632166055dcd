"""When to think and when to speak."""
