"""What a turn asks for: the table of actions, reading a turn into them, and doing them."""
