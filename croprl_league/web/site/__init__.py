"""A league's site: pages, a JSON API, and the server that runs them beside the ladder."""
