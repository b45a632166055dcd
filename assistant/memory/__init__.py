"""What it remembers: episodes and facts, how they are found again, and how they are forgotten."""
