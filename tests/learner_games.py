"""Games as a learner would write them."""


class Nim:
    """Take from one stone up to `most`. Whoever takes the last one wins."""

    def __init__(self, stones, most=3):
        self.initial, self.most = (stones, "max"), most

    def to_move(self, state):
        return state[1]

    def actions(self, state):
        return list(range(1, min(self.most, state[0]) + 1))

    def result(self, state, take):
        return state[0] - take, "min" if state[1] == "max" else "max"

    def is_terminal(self, state):
        return state[0] == 0

    def utility(self, state):
        return 1 if state[1] == "min" else -1


class Heaps:
    """Nim with several heaps: take from one. Whoever takes the last stick wins."""

    def __init__(self, *heaps):
        self.initial = heaps, "max"

    def to_move(self, state):
        return state[1]

    def actions(self, state):
        return [(heap, n) for heap, size in enumerate(state[0]) for n in range(1, size + 1)]

    def result(self, state, action):
        heaps = tuple(size - action[1] * (i == action[0]) for i, size in enumerate(state[0]))
        return heaps, "min" if state[1] == "max" else "max"

    def is_terminal(self, state):
        return not any(state[0])

    def utility(self, state):
        return 1 if state[1] == "min" else -1


class Dice:
    """MAX takes 3, or whatever a die shows."""

    initial = "choose"

    def to_move(self, state):
        return "chance" if state == "roll" else "max"

    def actions(self, state):
        return [3, "roll"] if state == "choose" else [1, 2, 3, 4, 5, 6]

    def result(self, state, action):
        return action

    def is_terminal(self, state):
        return isinstance(state, int)

    def utility(self, state):
        return state


class Unusual:
    """Starts from None, with lists for moves. Chance then shows one outcome twice."""

    initial = None

    def to_move(self, state):
        return "max" if state is None else "chance"

    def actions(self, state):
        return [[0], [1]] if state is None else [[2], [4], [2]]

    def probabilities(self, state):
        return [0.5, 0.3, 0.2]

    def result(self, state, action):
        return action[0]

    def is_terminal(self, state):
        return state in (2, 4)

    def utility(self, state):
        return state


class Noughts:
    """Tic-tac-toe on a string of nine squares."""

    initial, columns, needed = "." * 9, 3, 3

    def to_move(self, state):
        return "max" if state.count("X") == state.count("O") else "min"

    def actions(self, state):
        return [square for square, mark in enumerate(state) if mark == "."]

    def result(self, state, square):
        return state[:square] + "XO"[self.to_move(state) == "min"] + state[square + 1 :]

    def is_terminal(self, state):
        return "." not in state or self.utility(state) != 0

    def utility(self, state):
        text = "|".join(Noughts.board(self, state))
        for stride in 1, self.columns, self.columns + 1, self.columns + 2:
            for mark, score in ("X", 1), ("O", -1):
                if any(mark * self.needed in text[start::stride] for start in range(stride)):
                    return score
        return 0

    def board(self, state):
        return [state[start : start + self.columns] for start in range(0, len(state), self.columns)]


class Drop(Noughts):
    """Three in a row, with pieces that fall down four columns. A move is a letter."""

    initial, columns = "." * 12, 4

    def actions(self, state):
        return [letter for letter, top in zip("pqrs", state, strict=False) if top == "."]

    def result(self, state, letter):
        column = range("pqrs".index(letter), 12, 4)
        return super().result(state, max(square for square in column if state[square] == "."))

    def board(self, state):
        return "\n".join(super().board(state))


class Hexapawn:
    """Pawns on three files. Whoever reaches the far rank, or leaves the other no move, wins."""

    initial = "OOO...XXX", "X"

    def to_move(self, state):
        return "max" if state[1] == "X" else "min"

    def actions(self, state):
        squares, mine = state
        ahead, theirs = (-3, "O") if mine == "X" else (3, "X")
        return [
            (start, start + ahead + aside)
            for start in range(9)
            for aside in (-1, 0, 1)
            if squares[start] == mine
            and 0 <= start % 3 + aside < 3
            and squares[start + ahead + aside] == (theirs if aside else ".")
        ]

    def result(self, state, move):
        squares = list(state[0])
        squares[move[0]], squares[move[1]] = ".", state[1]
        return "".join(squares), "O" if state[1] == "X" else "X"

    def is_terminal(self, state):
        return "X" in state[0][:3] or "O" in state[0][6:] or not self.actions(state)

    def utility(self, state):
        return 1 if state[1] == "O" else -1

    def board(self, state):
        return [[None if s == "." else s for s in state[0][row : row + 3]] for row in (0, 3, 6)]
