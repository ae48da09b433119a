"""Binary codes for a distribution: why entropy is measured in bits."""

import heapq
from typing import NamedTuple

import numpy as np

MAX_BLOCK_LENGTH = 10
MAX_CODEWORDS = 4096


class BlockCode(NamedTuple):
    """Bits per symbol when `length` symbols are coded at a time."""

    length: int
    fixed: float
    huffman: float


def fixed_length(symbols: int) -> int:
    return (symbols - 1).bit_length()


def fixed_code(symbols: int) -> list[str]:
    width = fixed_length(symbols)
    return [format(index, f"0{width}b") if width else "" for index in range(symbols)]


def huffman_lengths(shares: np.ndarray) -> list[int]:
    """The length of each symbol's Huffman codeword. A lone symbol needs no bits."""
    heap = [(float(share), index) for index, share in enumerate(shares)]
    heapq.heapify(heap)
    merges: list[tuple[int, int]] = []
    while len(heap) > 1:
        (share_a, a), (share_b, b) = heapq.heappop(heap), heapq.heappop(heap)
        heapq.heappush(heap, (share_a + share_b, len(shares) + len(merges)))
        merges.append((a, b))
    depths = [0] * (len(shares) + len(merges))
    for parent, (a, b) in reversed(list(enumerate(merges, len(shares)))):
        depths[a] = depths[b] = depths[parent] + 1
    return depths[: len(shares)]


def huffman_code(shares: np.ndarray) -> list[str]:
    """The canonical Huffman code: codewords count upwards from the shortest."""
    lengths = huffman_lengths(shares)
    words = [""] * len(lengths)
    value = previous = 0
    for length, symbol in sorted((length, symbol) for symbol, length in enumerate(lengths) if length):
        value <<= length - previous
        words[symbol] = format(value, f"0{length}b")
        value, previous = value + 1, length
    return words


def block_codes(shares: np.ndarray) -> list[BlockCode]:
    """The bits per symbol for blocks of 1, 2, 3 … independent symbols, while the codebook stays small."""
    codes: list[BlockCode] = []
    blocks = np.ones(1)
    for length in range(1, MAX_BLOCK_LENGTH + 1):
        if codes and len(blocks) * len(shares) > MAX_CODEWORDS:
            break
        blocks = np.outer(blocks, shares).ravel()
        huffman = float(blocks @ huffman_lengths(blocks))
        codes.append(BlockCode(length, fixed_length(len(blocks)) / length, huffman / length))
    return codes
