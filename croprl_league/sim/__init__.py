"""The rules of CropRL, on numpy records. No I/O, no Kaggle, no JSON.

`names` and `state` need no numba. The other modules hold the rules; `engine` is the way in from Python.
"""
