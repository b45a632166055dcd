"""Trains the adapter in assistant/models/tuning.gguf. docs/architecture.md says what it is for."""
