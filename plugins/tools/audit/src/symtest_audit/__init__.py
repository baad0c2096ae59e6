"""Finding checks that cannot fail."""
