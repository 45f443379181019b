from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import oracle
from ttt_teach import ConnectFour, InputError, RabbitAndWolves, TicTacToe
from ttt_teach.games.board_text import read_board


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("XO..X...O", "XO..X...O"),
        ("xo--x---o", "XO..X...O"),
        ("XO./.X./..O", "XO..X...O"),
        ("XO_ _X_ __O", "XO..X...O"),
        ("X|O|_\n_|X|_\n_|_|O", "XO..X...O"),
        ("X|O|-\n-|X|-\n-|-|O", "XO..X...O"),
        (" X | O |  \n---+---+---\n   | X |  \n---+---+---\n   |   | O", "XO..X...O"),
        (
            "-------------\n| X | O | 3 |\n-------------\n| 4 | X | 6 |\n"
            "-------------\n| 7 | 8 | O |\n-------------",
            "XO..X...O",
        ),
        ("[[X, O, EMPTY], [EMPTY, X, EMPTY], [EMPTY, EMPTY, O]]", "XO..X...O"),
        ("[['X', 'O', None], [None, 'X', None], [None, None, 'O']]", "XO..X...O"),
        ("[[1, -1, 0], [0, 1, 0], [0, 0, -1]]", "XO..X...O"),
        ("x,o,b,b,x,b,b,b,o", "XO..X...O"),
        ("| O ||   || X |\n|   || X ||   |\n|   ||   ||   |", "O.X.X...."),
        (" O     X\n    X\n O", "O.X.X.O.."),
        ("let cells = ['X',1,2,3,'O',5,6,7,8];", "X...O...."),
        ("'X...O....'", "X...O...."),
    ],
)
def test_common_forms(text, board):
    game = TicTacToe(text)
    assert game.board(game.initial).cells == board


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("XXX......", "3 X against 0 O"),
        ("XXXOOO...", "both sides have won"),
        ("XO..X...", "8 squares, not 9"),
        ("XO..Z...O", "'Z' in row 2, column 2"),
    ],
)
def test_common_mistakes(text, reason):
    with pytest.raises(InputError, match=reason):
        TicTacToe(text)


@pytest.mark.parametrize(
    "form",
    [
        "\ufeff.XO\r\nX..\r\n.O.\r\n\r\n",
        " XO\nX  \n O ",
        "\tX\tO\nX\t\t\n\tO\t",
        ",X,O\nX,,\n,O,",
        ". X O\nX . .\n. O .",
        "0 X O\nX 4 5\n6 O 8",
        "|   | X | O |\n|---|---|---|\n| X |   |   |\n|   | O |   |",
        "   │ X │ O\n───┼───┼───\n X │   │\n───┼───┼───\n   │ O │",
        "_|X|O|\nX|_|_|\n_|O|_|",
        '"_"|"X"|"O"\n"X"|"_"|"_"\n"_"|"O"|"_"',
        "⬜❌⭕\n❌⬜⬜\n⬜⭕⬜",
        "board = [' ', 'X', 'O', 'X', ' ', ' ', ' ', 'O', ' ']",
        "[[0 1 2]\n [1 0 0]\n [0 2 0]]",
        "[[ 0.  1. -1.]\n [ 1.  0.  0.]\n [ 0. -1.  0.]]",
        "['.XO', 'X..', '.O.']",
        "```\n.XO\nX..\n.O.\n```",
        [[None, "X", "O"], ["X", None, None], [None, "O", None]],
        ["", "x", "o", "x", "", "", "", "o", ""],
        [".XO", "X..", ".O."],
        (0, 1, -1, 1, 0, 0, 0, -1, 0),
        "|X|O\nX||\n|O|",
        "||X|O|\n|X|||\n||O||",
        "   || X || O\n===++===++===\n X ||   ||\n===++===++===\n   || O ||",
        "||   || X || O ||\n|| X ||   ||   ||\n||   || O ||   ||",
        "| ||X||O|\n|X|| || |\n| ||O|| |",
        "|   | | X | | O |\n| X | |   | |   |\n|   | | O | |   |",
        "  X O\nX\n  O",
        "|   | X | O | X |   |   |   | O |   |",
        "---------\n|   X O |\n| X     |\n|   O   |\n---------",
        "b = [# X O X # # # O #]  # X to move",
        "'.|X|O'\n'X|.|.'\n'.|O|.'",
        "\n        X   O\n    X\n        O\n    ",
        "const board = [0, 'X', 'O', 'X', 4, 5, 6, 'O', 8]; // X to move",
        "this.state.squares = [null, 'X', 'O', 'X', undefined, null, null, 'O', null]",
        "static char[][] b = new char[][] {{'1','X','O'}, {'X','5','6'}, {'7','O','9'}};",
        "char b[3][3] = {\n {'1','X','O'}, /* top */\n {'X','5','6'},\n {'7','O','9'}\n};",
        'List<String> b = Arrays.asList("1", "X", "O", "X", "5", "6", "7", "O", "9");',
        'const char *b = ".XOX...O.";',
        'char b[] = ".XO" "X.." ".O.";',
        "# The start\nb: list[str | int] = [1, 'X', 'O',  # top row\n 'X', 5, 6, 7, 'O', 9]",
        "b = ['#', 'X', 'O', 'X', '#', '#', '#', 'O', '#']",
        "[#, X, O, X, #, #, #, O, #]",
        "# X O\nX # #\n# O #",
        "b = np.array([[0, 1, 2], [1, 0, 0], [0, 2, 0]])",
        'b = """\n.XO\nX..\n.O.\n"""',
        r"b = '.XO\nX..\n.O.'",
        "' XOX   O '",
        "'.XO/X../.O.'",
        "‘.XOX...O.’",
        "'[0,'X','O','X',4,5,6,'O',8]'",
        "'.','X','O','X','.','.','.','O','.'",
    ],
)
def test_other_ways_to_write_one_board(form):
    assert read_board(form, 3, 3) == ".XOX...O."


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ("XO.\n.X\n..O.", "Row 2"),
        ("X0..X...0", "'0' in row 1, column 2"),
        ("X" * 30_000, "longer than"),
        (5, "A board is text"),
        ("| X || O ||   |\n| X || O |\n|   ||   ||   |", "Row 2 of the board has 2 squares"),
        ("X||O|X\nO||X|O\n|||", "Row 1 of the board has 4 squares"),
        ("X O X O\nX\nO", "Row 1 of the board has 4 squares"),
        ("X\n    O\nX", "spaces do not show which squares are empty"),
        ("|     X |\n|       |\n| O     |", "spaces do not show which squares are empty"),
        ("X   O\n  X", "spaces do not show which squares are empty"),
        ("X O X\nO X\nX O", "spaces do not show which squares are empty"),
        ("X O\n. . .\n. X .", "Row 1 of the board has 2 squares"),
        ("let b = ['X', 1, 2, 3, 'O', 5, 6, 7];", "8 squares, not 9"),
        ("let b = ['X', 1, 2, 3, 'O', 5, 6, 9, 8];", "row 1, column 2"),
    ],
)
def test_refusals_name_the_cause(form, reason):
    with pytest.raises(InputError, match=reason):
        read_board(form, 3, 3)


@given(st.text("XO.-_|/ ,;\n\t[]'+012", max_size=30))
def test_any_text_gives_a_board_or_a_reason(text):
    try:
        board = read_board(text, 3, 3)
    except InputError as error:
        assert "board" in str(error)
    else:
        assert len(board) == 9
        assert board.count("X") >= text.count("X") and board.count("O") >= text.count("O")


@pytest.mark.parametrize(("indent", "gap", "trim"), list(product((0, 1, 4), range(4), (0, 1))))
def test_a_board_laid_out_with_spaces_is_never_misread(indent, gap, trim):
    read = 0
    for board in oracle.positions()[1::7]:
        rows = [board[start : start + 3].replace(".", " ") for start in (0, 3, 6)]
        lines = [" " * indent + (" " * gap).join(row) for row in rows]
        lines = [line.rstrip() for line in lines] if trim else lines
        if (indent or gap) and all(len(line) == 3 for line in lines):
            continue  # This is also how another board is written, a character to a square.
        try:
            assert read_board("\n".join(lines), 3, 3) == board
            read += 1
        except InputError as error:
            assert "spaces" in str(error)
    assert read > 500


@pytest.mark.parametrize("wrapping", ["'{}'", '"{}"', "‘{}’", "start = '{}';"])
@pytest.mark.parametrize(
    ("game", "text"),
    [(TicTacToe, "X...O...."), (ConnectFour, "4453"), (RabbitAndWolves, "d4 c5 e5 f6 h8")],
)
def test_every_game_looks_inside_quotes(game, text, wrapping):
    assert game(wrapping.format(text)).initial == game(text).initial
