"""Tiles are most of the state, and few change in a step. So each is copied, encoded and decoded only when it does."""

from typing import Any

from croprl_league.games.interface import Json, lasting

Board = list[list[Any]]  # rows of tiles: None, "LOCKED", or a dict of plain values


class Tiles:
    def __init__(self, farms: list[Json]) -> None:
        self._copies: list[Board] = [[[None] * len(row) for row in farm["tiles"]] for farm in farms]
        self.parcels: list[Board] = [[row.copy() for row in board] for board in self._copies]  # by farm
        self._rows = [  # the interpreter changes its rows in place
            rows
            for farm, copies, parcels in zip(farms, self._copies, self.parcels, strict=True)
            for rows in zip(farm["tiles"], copies, parcels, strict=True)
        ]
        self.catch_up()

    def catch_up(self) -> None:
        for number, (live, copies, parcels) in enumerate(self._rows):
            if live != copies:
                for column, tile in enumerate(live):
                    if tile == copies[column]:
                        continue
                    copies[column] = parcels[column] = tile
                    if isinstance(tile, dict):
                        copies[column], parcels[column] = dict(tile), lasting(tile, number * len(live) + column)

    def snapshot(self, farm: int) -> Board:
        """Later steps don't change it."""
        return [row.copy() for row in self._copies[farm]]
