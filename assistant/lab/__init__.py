"""Replays, the evaluation and the witness index. The core never imports any of it."""
