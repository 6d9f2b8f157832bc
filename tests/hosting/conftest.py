from tests.leagues import league

__all__ = ["league"]
