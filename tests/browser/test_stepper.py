from playwright.sync_api import expect

from tests.browser.lab import press
from ttt_teach import TicTacToe, alphabeta, minimax

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]


def test_a_small_search_by_mouse_keys_and_python(run_cells):
    notebook = run_cells(
        f"from ttt_teach import *\nstepper = Stepper(alphabeta({AIMA}))\nstepper",
        "Stepper(minimax(Tree([[1], [2]], names=['<b>x</b>', '&amp;', '$y$'])))",
        f"Compare(minimax({AIMA}), alphabeta({AIMA}))",
        "Predict('03/rest')",
    )
    trace, area, keys = alphabeta(AIMA), notebook.output(), notebook.page.keyboard
    sentence, slider = area.get_by_role("status"), area.get_by_role("slider", name="Step")

    def is_at(step):
        expect(slider).to_have_value(str(step))
        expect(sentence).to_contain_text(trace[step].text)

    expect(area).to_contain_text("prunes when α ≥ β · fail-soft · left to right")
    press(area, "Next step")
    is_at(1)
    press(area, "Next cutoff")
    is_at(13)
    expect(area).to_contain_text("7 nodes · 4 leaves · 1 cutoff")
    expect(area.locator("[aria-current]")).to_have_text("if alpha >= beta:")
    for key, step in [("Home", 0), ("ArrowDown", 9), ("ArrowRight", 10), ("ArrowUp", 15)]:
        keys.press(key)
        is_at(step)
    area.locator(".ttt-picture g", has_text="14").first.click()
    is_at(17)
    assert notebook.python("print(stepper.step)") == "17"
    notebook.python("stepper.step = 4")
    is_at(4)
    area.get_by_role("combobox", name="Speed").select_option(label="Fastest")
    press(area, "Play")
    is_at(25)
    expect(area.locator(".s-edge-best")).to_have_count(2)

    small = sentence.bounding_box()["height"]
    press(area, "Present")
    expect(area.get_by_role("button", name="Stop presenting")).to_be_visible()
    notebook.page.wait_for_function("document.querySelector('.ttt-stepper-content').style.zoom > 1")
    assert sentence.bounding_box()["height"] > 1.2 * small
    keys.press("PageUp")
    is_at(24)
    press(area, "Stop presenting")

    expect(notebook.output(1).get_by_role("status")).to_contain_text("Enter <b>x</b>, where")
    expect(notebook.output(2)).to_contain_text("Skipped 2 nodes")
    question = notebook.output(3)
    expect(question.get_by_role("status")).to_be_empty()
    press(question, "Yes, if they are low")
    expect(question.get_by_role("status")).to_contain_text("Not quite")
    press(question, "No, whatever they are")
    expect(question.get_by_role("status")).to_contain_text("Right. C is worth at most 2")


def test_a_panel_with_no_room_starts_folded_and_can_be_opened(run_cells):
    notebook = run_cells(
        "from ttt_teach import *\n"
        "tree = read_tree('1 2 3 4 5 6 7 8 ' * 4, branching=2)\n"
        "TreeLab(tree)"
    )
    area = notebook.output()
    press(area, "Step through")
    expect(area.get_by_role("button", name="Show panel")).to_be_visible()
    expect(area.locator(".ttt-source")).to_be_hidden()
    press(area, "Show panel")
    press(area, "Next step")
    expect(area.locator(".ttt-source")).to_be_visible()


def test_the_whole_game_fits_the_window_and_any_step_can_be_reached(run_cells):
    notebook = run_cells(
        "from ttt_teach import *\nfull = minimax(TicTacToe())\nStepper(full)",
        "Compare(full, alphabeta(TicTacToe()))",
    )
    trace, area = minimax(TicTacToe()), notebook.output()
    sentence = area.get_by_role("status")
    area.get_by_role("slider", name="Step").fill("765432")
    expect(sentence).to_have_text(trace[765_432].text)
    for _ in range(70):  # Across two pages, without waiting for either.
        notebook.page.keyboard.press("PageDown")
    expect(sentence).to_have_text(trace[765_502].text)
    press(area, "Last step")
    expect(area).to_contain_text("549,946 nodes · 255,168 leaves")
    window = notebook.page.locator(".jp-WindowedPanel-outer").bounding_box()
    assert area.bounding_box()["height"] < window["height"]
    area.locator("g", has_text="55,505").click()
    expect(sentence).to_contain_text("X plays centre")

    compared = notebook.output(1)
    compared.get_by_role("combobox", name="Move to open").select_option(label="centre")
    press(compared, "Open move")
    expect(compared.get_by_role("status")).to_have_text("After centre.")
    expect(compared).to_contain_text("skipped")
    expect(compared).to_contain_text("Value 0 · 55,505 nodes")
