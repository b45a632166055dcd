"""Tools, and the jobs that use them: errands, goals and pondering."""
