"""Splitting a suite over machines, and joining their results."""
