"""A league's folder: its database, its settings, its files, and how it is made and copied."""
