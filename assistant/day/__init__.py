"""What it keeps for the user: reminders and lists."""
