"""Finds a farm's costliest decisions, by playing out each of its options on what it knew then."""
