"""The farms as bots are sent them. Few tiles change in a step, so each is encoded, and decoded, only when it does."""

import msgspec

from croprl_league.games.interface import Json, lasting

_Tile = Json | str | None


class FarmParcels:
    def __init__(self, farms: list[Json]) -> None:
        self._farms = farms
        self._seen: list[list[list[_Tile]]] = [[[None] * len(row) for row in farm["tiles"]] for farm in farms]
        self._sent: list[list[list[object]]] = [[[None] * len(row) for row in farm["tiles"]] for farm in farms]

    def pack(self) -> msgspec.Raw:
        """The farms as they stand, in msgpack."""
        place = 0
        for farm, seen_rows, sent_rows in zip(self._farms, self._seen, self._sent, strict=True):
            for row, seen, sent in zip(farm["tiles"], seen_rows, sent_rows, strict=True):
                if row != seen:
                    for column, tile in enumerate(row):
                        if tile != seen[column]:
                            seen[column] = sent[column] = tile
                            if isinstance(tile, dict):  # of plain values only
                                seen[column], sent[column] = dict(tile), lasting(tile, place + column)
                place += len(row)
        farms = [farm | {"tiles": tiles} for farm, tiles in zip(self._farms, self._sent, strict=True)]
        return msgspec.Raw(msgspec.msgpack.encode(farms))
