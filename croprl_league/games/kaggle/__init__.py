"""Any game of kaggle-environments, on its own interpreter."""
