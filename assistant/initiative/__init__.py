"""When to speak, think and sleep."""
