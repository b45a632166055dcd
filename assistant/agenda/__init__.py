"""What the companion has taken on: reminders, and work that runs beside the conversation."""
