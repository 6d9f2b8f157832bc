"""Kaggle's Kaggriculture."""
