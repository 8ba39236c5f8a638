"""Random numbers that repeat on any machine: each is SHA-256 of a seed and the key of the unit being sampled."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Lottery:
    seed: str
    key: tuple[str, ...] = ()

    def within(self, *key: str) -> "Lottery":
        """The independent lottery of one state, seat, segment or booth."""
        return Lottery(self.seed, (*self.key, *key))

    def uniform(self, purpose: str) -> float:
        """A number in [0, 1): the first 53 bits of the hash of the seed, the key and the purpose, joined by NULs."""
        digest = hashlib.sha256("\0".join([self.seed, *self.key, purpose]).encode()).digest()
        return (int.from_bytes(digest[:8]) >> 11) / 2**53

    def shuffled(self, positions: Iterable[int]) -> list[int]:
        return sorted(positions, key=lambda position: self.uniform(f"ticket {position}"))
