"""`pipeup eval`: tasks, the conditions that they are played under, and their scores."""
