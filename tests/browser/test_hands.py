"""Keys and clicks at human speed, with a kernel that is busy, or dead."""

import os
import signal

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import double_click, hold, press
from tests.browser.test_play import holds, square
from tests.browser.test_report import NEVER_CUTS
from ttt_teach import alphabeta

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
IMPORT = "from ttt_teach import *\n"


def button(area, name):
    return area.get_by_role("button", name=name, exact=True)


def column(area, number):
    return area.get_by_role("button", name=f"Column {number}")


def test_lab_keeps_the_keys_that_a_widget_does_not_use(server, open_notebook):
    clicks = {
        f"Stepper(alphabeta({AIMA}))": "Next step",
        "Predict('03/rest')": "Yes, if they are low",
        "Play()": "Row 1, column 1",
    }
    name = server.write(*(IMPORT + code for code in clicks), "'the end'")
    notebook = open_notebook(name).run_all()
    page, cells = notebook.page, notebook.page.locator(".jp-CodeCell")
    for number, label in enumerate(clicks.values()):
        control = notebook.output(number).get_by_role("button", name=label)
        hold(control)
        was_closed = page.evaluate("jupyterapp.shell.leftCollapsed")
        page.keyboard.press("Control+b")
        page.wait_for_function(f"jupyterapp.shell.leftCollapsed !== {str(was_closed).lower()}")

        hold(control)
        page.keyboard.press("Shift+Enter")
        count = len(clicks) + 2 + number
        expect(cells.nth(number).locator(".jp-InputPrompt")).to_have_text(f"[{count}]:")

        hold(control)
        with page.expect_response(
            lambda reply: reply.request.method == "PUT" and name in reply.url
        ):
            page.keyboard.press("Control+s")
        assert nbformat.read(server.folder / name, 4).cells[number].execution_count == count

    # In JupyterLab, Down goes to the next cell and B adds one.
    stepper = notebook.output(0)
    hold(button(stepper, "First step"))
    page.keyboard.press("ArrowDown")
    expect(stepper.get_by_role("slider")).to_have_value("9")
    expect(button(stepper, "First step")).to_be_focused()
    page.keyboard.press("b")
    expect(cells).to_have_count(len(clicks) + 2)


def test_a_double_click_or_a_held_key_acts_once(run_cells):
    notebook = run_cells(
        IMPORT + "Play(ConnectFour(), 'human')",
        "practice = Practice([5, [4, 9]])\npractice",
        f"Stepper(alphabeta({AIMA}))",
    )
    area, page = notebook.output(0), notebook.page

    def becomes(words):
        notebook.python("pass")  # The kernel has answered the clicks.
        expect(area.get_by_role("status")).to_have_text(words)
        page.wait_for_timeout(500)

    double_click(column(area, 1))
    becomes("Blue played column 1. Orange to move.")
    for _ in "tap", "tap":  # As on a touch screen that does not count taps.
        column(area, 2).dispatch_event("click", {"detail": 1, "clientX": 5, "clientY": 5})
        page.wait_for_timeout(100)
    becomes("Orange played column 2. Blue to move.")
    column(area, 3).focus()
    for _ in range(4):
        page.keyboard.down("Enter")
        page.wait_for_timeout(100)
    page.keyboard.up("Enter")
    becomes("Blue played column 3. Orange to move.")
    hold(column(area, 3))
    becomes("Orange played column 3. Blue to move.")

    area = notebook.output(1)
    for question, answers in {"1. The search": ["-inf", "inf"], "2. A reads": ["5", "5"]}.items():
        expect(area).to_contain_text(question)
        for place, answer in enumerate(answers):
            area.get_by_role("textbox").nth(place).fill(answer)
        double_click(button(area, "Check"))
    # Check alone would be a right answer to the third question.
    assert notebook.python("print(practice.score)") == "(2, 2)"
    expect(area).to_contain_text("3. Does A search on")

    area = notebook.output(2)
    double_click(button(area, "Next step"))  # Here every click is meant.
    expect(area.get_by_role("slider")).to_have_value("2")


def test_a_game_says_that_later_cells_are_still_running(server, open_notebook):
    notebook = open_notebook(server.write(IMPORT + "Play(ConnectFour(), 'human')"))
    notebook.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    expect(notebook.page.locator(".jp-InputPrompt")).to_have_text("[*]:")
    with notebook.busy():
        area = notebook.output()
        expect(area.get_by_role("status")).to_contain_text("until Python answers")
        for number in 1, 2, 3:
            hold(column(area, number))
    expect(area.get_by_role("status")).to_have_text("Blue played column 1. Orange to move.")
    expect(area.get_by_text("Waiting for Python")).to_be_hidden()


def test_the_step_keys_keep_their_meaning_after_any_control(run_cells):
    notebook = run_cells(f"{IMPORT}Stepper(alphabeta({AIMA}))")
    area, keys = notebook.output(), notebook.page.keyboard
    slider, speed = area.get_by_role("slider"), area.get_by_role("combobox")

    def choose_a_speed():
        hold(speed)
        keys.press("ArrowUp")
        keys.press("Enter")

    uses = [lambda: hold(slider), choose_a_speed, lambda: hold(button(area, "Previous step"))]
    with notebook.busy():
        for use in uses:
            use()
            steps = {"Home": 0, "ArrowDown": 9, "PageDown": 10, "ArrowUp": 15, "ArrowLeft": 14}
            for key, step in steps.items():
                keys.press(key, delay=100)
                expect(area.get_by_role("status")).to_have_text(alphabeta(AIMA)[step].text)
            keys.press("Space")
            expect(button(area, "Pause")).to_be_visible()
            keys.press("Space")
    expect(speed.locator(":checked")).to_have_text("Slow")

    button(area, "Play").focus()
    keys.press("Tab")  # Whoever has no mouse can still work the menu.
    keys.press("ArrowDown")
    expect(speed.locator(":checked")).to_have_text("Normal")


def test_a_new_search_opens_at_its_start_and_a_taken_square_changes_nothing(run_cells):
    notebook = run_cells(IMPORT + "Play(seed=1)")
    area = notebook.output()
    hold(square(area, 1, 1))
    holds(area, 2, 2, "O")
    press(area, "Show values")
    press(area, "Why that move?")
    area.get_by_role("combobox", name="Speed").select_option(label="Fastest")
    press(area, "Play")
    expect(area.get_by_role("slider")).not_to_have_value("0")
    with notebook.busy():
        hold(square(area, 1, 2))
        notebook.page.wait_for_timeout(300)
    holds(area, 1, 3, "O")
    expect(button(area, "Play")).to_be_visible()
    expect(area.get_by_role("slider")).to_have_value("0")

    hold(square(area, 1, 1))
    expect(area.get_by_role("status").first).to_have_text("That square is taken.")
    holds(area, 3, 3, "empty, −1, O wins")


@pytest.mark.parametrize("end", ["restarted", "killed", "shut down"])
def test_with_a_dead_kernel_every_widget_says_so(run_cells, end):
    controls = {
        "Play()": "Show values",
        f"Stepper(alphabeta({AIMA}))": "Next step",
        "Practice(seed=1)": "Hint",
        "TreeLab()": "Swap MAX and MIN",
        "Compare(alphabeta(TicTacToe('X...O....')))": "Open move",
        NEVER_CUTS: "Hide the searches",
    }
    notebook = run_cells(*(IMPORT + code for code in controls))
    for number, name in enumerate(controls.values()):
        expect(button(notebook.output(number), name)).to_be_visible()
    process = int(notebook.python("import os; print(os.getpid())"))
    if end == "restarted":
        notebook.restart_kernel()
    elif end == "killed":
        os.kill(process, signal.SIGTERM)
        press(notebook.page.get_by_role("dialog"), "Ok")
    else:
        notebook.command("notebook:shutdown-kernel")
    for number, name in enumerate(controls.values()):
        area = notebook.output(number)
        hold(button(area, name))
        expect(area.get_by_text("has stopped. Run its cell again")).to_be_in_viewport()
