"""bfan's test folders as a symtest format."""
