"""Where matches run: on this machine, or on a Dask cluster."""
