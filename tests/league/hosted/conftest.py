from tests.hosting import league

__all__ = ["league"]
