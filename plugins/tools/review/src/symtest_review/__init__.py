"""Applying the baseline changes that an earlier run proposed."""
