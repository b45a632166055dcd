"""Benchmarks: long runs on real models and recordings."""
