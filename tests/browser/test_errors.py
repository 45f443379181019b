from playwright.sync_api import expect

SLIP = """from ttt_teach import ConnectFour, tournament
four = ConnectFour(rows=4)
def mine(state):
    return 1 / four.board(state).cells.count("O")
tournament(four, {"mine": mine, "built-in": four.evaluate}, depth=1, opening=0)"""


def test_a_slip_in_an_evaluation_takes_a_few_lines(server, open_notebook):
    notebook = open_notebook(server.write(SLIP))
    notebook.command("notebook:run-all-cells")
    error = notebook.output().locator("[data-mime-type='application/vnd.jupyter.stderr']")
    expect(error).to_be_visible()
    *words, bottom_row = error.inner_text().strip().splitlines()
    assert words == [
        f"At line 5: {SLIP.splitlines()[4]}",
        "InputError: 'mine' could not move: mine(state) raised ZeroDivisionError: division by zero",
        '    at line 4, in mine: return 1 / four.board(state).cells.count("O")',
        "Here board(state) is:",
        *["    ......."] * 3,
    ]
    assert sorted(bottom_row.strip()) == sorted("......X")
