"""A person in one seat of a game of CropRL, playing in the viewer."""
