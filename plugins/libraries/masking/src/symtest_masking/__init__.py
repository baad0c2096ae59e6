"""Knows the secrets of a symtest run, and finds them in text, whole or in pieces."""

from ._secrets import Known, Secrets

__all__ = ["Known", "Secrets"]
