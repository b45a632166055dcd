"""The home, and the record of what happened in it. docs/record.md describes the formats."""
