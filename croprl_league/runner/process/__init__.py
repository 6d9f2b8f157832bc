"""Starts, confines and meters bots' processes, and talks to them."""
