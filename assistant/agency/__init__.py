"""Getting things done: tools, reminders, goals and pondering."""
