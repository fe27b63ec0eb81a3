"""What the parts of one program agree on, and the dice that they share."""

import random

COUNTERS = "ijk"


def shifted(counter, offset):
    return f"{counter} {'-' if offset < 0 else '+'} {abs(offset)}" if offset else counter


class Choices:
    """`numbers` is one of

    exact: floats that hold small integers, kept below 2^24 so that no order of sums rounds;
    integer: integer cells;
    real: floats near 1, which no branch tests once they are rounded.
    """

    def __init__(self, seed, is_cxx, without):
        self.random = random.Random(seed)
        self.is_cxx = is_cxx
        self.without = without
        self.used = set()
        self.rank = self.random.choice([1, 2, 2, 3, 3])
        self.sizes = [self.size() for _ in range(self.rank)]
        self.is_large = self.uses("large", 0.03)
        if self.is_large:
            self.enlarge()
        # Through a few PEs with small blocks.
        self.is_tiled = not self.is_large and self.rank < 3 and self.uses("tiled", 0.15)
        if self.is_tiled:
            self.sizes = [self.random.randint(20, 60 // self.rank) for _ in self.axes]
        self.numbers = self.pick(["exact"] * 5 + ["real"] * 3 + ["integer"] * 2)
        self.written = ["a", "b", "c"][: self.random.randint(2, 3)]
        # Only one axis can stay inside a PE.
        self.recurrence_axis = self.rank - 1 if self.is_large else self.one_of(*self.axes)
        self.storage = None
        self.has_levels = False
        # Whether the host has work in the loop, and whether each step may be a launch.
        self.needs_host, self.may_step = False, self.is_large or self.is_tiled

    @property
    def axes(self):
        return range(self.rank)

    @property
    def counters(self):
        return list(COUNTERS[: self.rank])

    @property
    def cell_count(self):
        count = 1
        for size in self.sizes:
            count *= size
        return count

    def size(self):
        if self.uses("thin", 0.12):
            return self.random.choice([0, 1, 1, 2, 2, 3])
        return self.random.randint(4, [40, 12, 7][self.rank - 1])

    def enlarge(self):
        """Columns that travel in chunks, or a grid that goes through one PE in tiles."""
        ranges = [[(4000, 6000)], [(60, 80), (60, 80)], [(3, 4), (3, 5), (1200, 2400)]]
        self.sizes = [self.random.randint(*ends) for ends in ranges[self.rank - 1]]
        self.without = [*self.without, "history", "profile", "index-values"]

    def uses(self, feature, chance):
        chosen = self.random.random() < chance and feature not in self.without
        if chosen:
            self.used.add(feature)
        return chosen

    def pick(self, features):
        feature = self.random.choice([name for name in features if name not in self.without])
        self.used.add(feature)
        return feature

    def one_of(self, *options):
        return self.random.choice(options)

    def cell(self, name, offset=None):
        return self.storage.at(name, list(map(shifted, self.counters, offset or [0] * self.rank)))

    def flat_index(self):
        """The cell's place in an array without padding."""
        text = "i"
        for axis in self.axes[1:]:
            text = f"({text}) * N{axis} + {COUNTERS[axis]}"
        return text
