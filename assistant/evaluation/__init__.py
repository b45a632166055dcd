"""Scenes and their replay."""
