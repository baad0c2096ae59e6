"""Running tests on a Dask cluster."""
