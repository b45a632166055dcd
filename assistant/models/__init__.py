"""Finding, fetching and running models."""
