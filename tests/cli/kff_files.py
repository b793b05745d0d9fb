"""Writes KFF in every form that the format allows, from its specification.

Run with the name of a folder, it puts a few small files there for the fuzzer to start from.
"""

import sys
from pathlib import Path


def number(value, size=8):
    return value.to_bytes(size, "big")


def field(value, values):
    """In log2(values) bits, rounded up to bytes."""
    return number(value, ((values - 1).bit_length() + 7) // 8)


def variables(**values):
    pairs = (name.encode() + b"\0" + number(value) for name, value in values.items())
    return b"v" + number(len(values)) + b"".join(pairs)


class Kff:
    """`order` lists the bases by their codes. `padding` is the code that fills a first byte."""

    def __init__(self, order="ACGT", unique=True, canonical=True, padding=0):
        self.order, self.padding = order, padding
        encoding = sum(order.index(base) << (6 - 2 * i) for i, base in enumerate("ACGT"))
        self.data = b"KFF\1\0" + bytes([encoding, unique, canonical]) + number(2, 4) + b"hi"

    def pack(self, letters):
        codes = [self.padding] * (-len(letters) % 4) + [self.order.index(x) for x in letters]
        return number(sum(code << 2 * i for i, code in enumerate(reversed(codes))), len(codes) // 4)

    def section(self, k, blocks, most=1, data_size=1, ordered=True, minimizer=""):
        """A block is a sequence and the counts of its k-mers."""
        self.data += variables(
            k=k, m=len(minimizer), max=most, data_size=data_size, ordered=ordered
        )
        self.data += (b"m" + self.pack(minimizer) if minimizer else b"r") + number(len(blocks))
        for letters, counts in blocks:
            self.data += field(len(counts), most) if most > 1 else b""
            if minimizer:
                self.data += field(letters.index(minimizer), k + most - 1)
            self.data += self.pack(letters.replace(minimizer, "", 1))
            self.data += b"".join(number(count, data_size) for count in counts if data_size)
        return self

    def table(self, counts, **options):
        blocks = [(kmer, [count]) for kmer, count in counts]
        return self.section(len(blocks[0][0]), blocks, **options)

    def __bytes__(self):
        return self.data + b"KFF"


if __name__ == "__main__":
    seeds = [
        Kff().table([("AAC", 1), ("ACC", 2)]).table([("AAG", 3), ("CCA", 4)], data_size=8),
        Kff(canonical=False).table([("A" * 33, 1), ("A" * 32 + "T", 2), ("T" * 33, 3)]),
        Kff("ACTG", unique=False).section(5, [("ACGTTGA", [1, 2, 3])], most=9, minimizer="GT"),
    ]
    for i, seed in enumerate(seeds):
        Path(sys.argv[1], f"seed{i}").write_bytes(bytes(seed))
