"""The lines and symmetries of a k-in-a-row board, and what its open lines say of a position."""

from collections.abc import Sequence
from functools import lru_cache

from ttt_teach.games.board import DIRECTIONS
from ttt_teach.games.estimates import ALL_BUT_WON, Memo, squashed


@lru_cache(maxsize=16)
def winning_lines(rows: int, columns: int, k: int) -> tuple[int, ...]:
    """Every run of k cells, as a bit mask."""
    masks = (
        sum(1 << (row + i * down) * columns + column + i * across for i in range(k))
        for row in range(rows)
        for column in range(columns)
        for down, across in DIRECTIONS
        if row + (k - 1) * down < rows and 0 <= column + (k - 1) * across < columns
    )
    return tuple(dict.fromkeys(masks))


@lru_cache(maxsize=16)
def symmetries(rows: int, columns: int) -> list[list[int]]:
    """For each way to turn or flip the board, the bit that each bit of a state becomes."""
    size = rows * columns
    grid = [list(range(start, start + columns)) for start in range(0, size, columns)]
    grids = [grid, list(map(list, zip(*grid, strict=True)))] if rows == columns else [grid]
    return [
        [1 << cell + shift for shift in (0, size) for row in g[::down] for cell in row[::across]]
        for g in grids
        for down in (1, -1)
        for across in (1, -1)
    ]


@lru_cache(maxsize=4096)
def cells_of(mask: int) -> tuple[int, ...]:
    return tuple(cell for cell in range(mask.bit_length()) if mask >> cell & 1)


class Lines:
    """Counts on all lines at once. Each is a bit: that of its first cell, in its direction's block.

    `mine` is always the marks of the side to move, and `theirs` the other side's.
    """

    def __init__(self, rows: int, columns: int, k: int) -> None:
        self._size = size = rows * columns
        self._k = k
        self._board = (1 << size) - 1
        self._directions = []  # The step to a line's next cell, where lines start, and the block.
        for block, (down, across) in enumerate(DIRECTIONS):
            starts = sum(
                1 << row * columns + column
                for row in range(rows - (k - 1) * down)
                for column in range(columns)
                if 0 <= column + (k - 1) * across < columns
            )
            self._directions.append((down * columns + across, starts, block * size))
        self._every_line = sum(starts << block for _, starts, block in self._directions)
        # Each of a line's last few marks is worth four times the one before.
        self._weights = [4 ** max(marks - max(k - 4, 1), 0) for marks in range(1, k)]
        self._half = 3 * sum(self._weights)
        downs, acrosses = (range(1 - count, count, 2) for count in (rows, columns))
        off_centre = [down**2 + across**2 for down in downs for across in acrosses]
        self._centre_first = sorted(range(size), key=off_centre.__getitem__)
        # The lines through each cell, repeated for each layer of the tally in `shortlist`.
        layers = sum(1 << 4 * size * marks for marks in range(k))
        self._through = [self._find_holding(1 << cell)[1] * layers for cell in range(size)]
        self._holding = Memo(self._find_holding)
        self._cells_on = Memo(self._find_cells_on)
        self._in_order = Memo(self._put_in_order)

    def estimate(self, mine: int, theirs: int) -> float:
        """How good the position is for the side to move, from −1 to 1."""
        my_lines, their_lines = self._holding[mine], self._holding[theirs]
        open_to_me, open_to_them = ~their_lines[1], ~my_lines[1]
        if my_lines[-2] & open_to_me:
            return ALL_BUT_WON
        threats = their_lines[-2] & open_to_them
        if threats and (self._cells_on[threats] & ~theirs).bit_count() > 1:
            return -ALL_BUT_WON
        points = 0
        for marks, weight in enumerate(self._weights, 1):
            points += weight * (my_lines[marks] & open_to_me).bit_count()
            points -= weight * (their_lines[marks] & open_to_them).bit_count()
        return squashed(points, self._half)

    def shortlist(self, mine: int, theirs: int) -> Sequence[int]:
        """A win, or else a block, or else the cells on the most and fullest open lines first."""
        my_lines, their_lines = self._holding[mine], self._holding[theirs]
        open_to_me, open_to_them = ~their_lines[1], ~my_lines[1]
        empty = self._board & ~(mine | theirs)
        if urgent := my_lines[-2] & open_to_me or their_lines[-2] & open_to_them:
            return self._in_order[self._cells_on[urgent] & empty][:1]
        tally = 0  # A layer for each count of marks, so that a fuller line has more bits.
        for marks in reversed(range(self._k - 1)):
            tally <<= 4 * self._size
            tally |= my_lines[marks] & open_to_me | their_lines[marks] & open_to_them
        through, open_lines = self._through, tally & self._every_line
        ranked = sorted(self._in_order[empty], key=lambda c: -(through[c] & tally).bit_count())
        moves, covered = [], 0
        for cell in ranked:
            # A cell on one open line or none does no more than another cell on that line.
            lines = through[cell] & open_lines
            if lines & ~covered or lines & lines - 1:
                moves.append(cell)
                covered |= lines
        return moves or ranked[:1]

    def blocks_all(self, marks: int) -> bool:
        return self._holding[marks][1] == self._every_line

    def _find_holding(self, marks: int) -> list[int]:
        """Item n is the lines that hold at least n of `marks`, for n from 0 to k."""
        holding = [self._every_line] + [0] * self._k
        for place in range(self._k):
            marked_here = 0
            for step, starts, block in self._directions:
                marked_here |= (marks >> place * step & starts) << block
            for count in range(place, -1, -1):
                holding[count + 1] |= holding[count] & marked_here
        return holding

    def _find_cells_on(self, lines: int) -> int:
        cells = 0
        for step, starts, block in self._directions:
            if first_cells := lines >> block & starts:
                for place in range(self._k):
                    cells |= first_cells << place * step
        return cells

    def _put_in_order(self, cells: int) -> list[int]:
        return [cell for cell in self._centre_first if cells >> cell & 1]


@lru_cache(maxsize=4)
def lines_of(rows: int, columns: int, k: int) -> Lines:
    return Lines(rows, columns, k)
