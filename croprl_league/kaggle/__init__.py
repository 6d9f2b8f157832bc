"""CropRL as an environment of kaggle-environments."""
