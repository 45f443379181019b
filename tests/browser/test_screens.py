"""A projector, a laptop and a phone: the picture holds still, keeps α and β, and fits."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import hold, press
from tests.browser.test_report import NEVER_CUTS
from tests.scenes.variants import BOOK, DICE, random_tree
from ttt_teach import ConnectFour, TicTacToe, alphabeta, expectiminimax, mcts, minimax, read_tree
from ttt_teach.exports.page import stepper_page

SIXTEEN = "10 11 9 12 14 15 13 14 5 2 4 1 3 22 20 21"
SEARCHES = {
    "2 leaves": lambda: minimax([1, 2]),
    "9 leaves": lambda: alphabeta(BOOK),
    "8 leaves": lambda: alphabeta(random_tree(1, 2, 3)),
    "16 leaves": lambda: alphabeta(read_tree(SIXTEEN, branching=2)),
    "27 leaves": lambda: alphabeta(random_tree(1, 3, 3)),
    "32 leaves": lambda: alphabeta(random_tree(1, 2, 5)),
    "chance": lambda: expectiminimax(DICE, bounds=(0, 9)),
    "boards": lambda: alphabeta(ConnectFour("44"), depth=3),
    "Monte Carlo": lambda: mcts(TicTacToe(), 10, seed=1),
}
SCREENS = [(1366, 768), (1920, 1080), (1280, 720), (1024, 768), (800, 600), (740, 360), (360, 740)]
# Every place that the tree and the Next button take, over some frames and then over some steps.
PLACES = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const next = document.querySelector('[aria-label="Next step"]');
    const parts = [next, document.querySelector(".ttt-picture")];
    const places = new Set();
    for (let settling = 0; settling < 4; settling++) await frame();
    for (let count = 0; count < 14; count++) {
        const boxes = parts.map((part) => part.getBoundingClientRect());
        places.add(JSON.stringify([boxes, parts[1].querySelector("svg").getAttribute("width")]));
        for (let step = 0; count > 5 && step < 3; step++) next.click();
        await frame();
    }
    document.querySelector('[aria-label="First step"]').click();
    return [...places];
}"""
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def show(browser, tmp_path):
    """Opens a search's exported page."""
    pages = []

    def open_(search, step=0, **device):
        (file := tmp_path / "search.html").write_text(stepper_page(search, step=step), "utf-8")
        pages.append(browser.new_page(**device))
        pages[-1].goto(file.as_uri())
        expect(pages[-1].get_by_role("status")).to_contain_text(search[step].text)
        return pages[-1]

    yield open_
    for page in pages:
        page.close()


def lies_within(inner, outer):
    a, b = inner.bounding_box(), outer.bounding_box()
    sides = ("x", "width"), ("y", "height")
    return all(b[at] - 1 <= a[at] and a[at] + a[size] <= b[at] + b[size] + 1 for at, size in sides)


@pytest.mark.parametrize("name", SEARCHES)
def test_the_layout_holds_still_on_every_screen(show, name):
    search = SEARCHES[name]()
    for width, height in SCREENS:
        page = show(search, viewport={"width": width, "height": height})
        assert len(page.evaluate(PLACES)) == 1, (width, height)
        page.keyboard.press("f")
        expect(page.get_by_role("button", name="Stop presenting")).to_be_visible()
        assert len(page.evaluate(PLACES)) == 1, (width, height, "presenting")
        if height >= 600:
            expect(page.get_by_role("status")).to_be_in_viewport(ratio=0.99)
        page.close()


def test_the_keys_work_after_a_click_on_the_page_s_background(show):
    page = show(alphabeta(BOOK), viewport={"width": 1366, "height": 768})
    page.mouse.click(20, 740, delay=100)
    for key in "PageDown", "ArrowRight":
        page.keyboard.press(key)
    expect(page.get_by_role("slider")).to_have_value("2")


def test_a_value_travels_up_and_a_window_down_unless_motion_is_reduced(show):
    travel = """async () => {
        document.querySelector('[aria-label="Next step"]').click();
        const token = document.querySelector(".ttt-token");
        if (!token) return null;
        const [motion] = token.getAnimations();
        const heights = [0, 500].map((time) => {
            motion.currentTime = time;
            return token.getBoundingClientRect().top;
        });
        await motion.finished;
        return [token.textContent, heights[0] < heights[1] ? "down" : "up"];
    }"""
    page = show(alphabeta(BOOK), step=8)
    assert [page.evaluate(travel) for _ in range(4)] == [
        ["3", "up"],
        ["α=3 β=∞", "down"],
        None,
        ["2", "up"],
    ]
    expect(page.locator(".ttt-token")).to_have_count(0)
    assert show(alphabeta(BOOK), step=8, reduced_motion="reduce").evaluate(travel) is None


def test_a_phone_shows_nine_leaves_whole_and_follows_the_node_in_more(show):
    page = show(alphabeta(BOOK), **PHONE)
    expect(page.locator(".ttt-picture svg").first).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("button", name="Zoom in")).to_be_hidden()
    expect(page.get_by_text("Tap a node")).to_be_visible()
    expect(page.get_by_text("Space play")).to_be_hidden()

    page = show(SEARCHES["27 leaves"](), **PHONE)
    picture, next_ = page.locator(".ttt-picture").first, page.get_by_text("Next cutoff", exact=True)
    while next_.is_enabled():
        next_.tap()
        for part in page.locator(".s-halo"), page.get_by_role("status"), next_:
            expect(part).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    while (smaller := page.get_by_role("button", name="Zoom out")).is_enabled():
        smaller.tap()
    assert lies_within(picture.locator("svg"), picture)


def test_a_drag_pans_and_is_no_click(show):
    page = show(SEARCHES["27 leaves"](), step=1, viewport={"width": 500, "height": 768})
    node = page.locator("[data-target='2']").first
    start = node.bounding_box()
    page.mouse.move(x := start["x"] + start["width"] / 2, y := start["y"] + 10)
    page.mouse.down()
    page.mouse.move(x - 60, y, steps=5)
    page.mouse.up()
    assert node.bounding_box()["x"] == pytest.approx(start["x"] - 60, abs=1)
    expect(page.get_by_role("slider")).to_have_value("1")


def test_homework_keeps_alpha_and_beta_on_a_laptop(run_cells):
    larger = random_tree(1, 3, 3)
    notebook = run_cells(
        f"from ttt_teach import *\ntree = read_tree('{SIXTEEN}', branching=2)\n"
        "Stepper(alphabeta(tree), step=22)",
        f"TreeLab({larger})",
    )
    area = notebook.output(0)
    tree = area.get_by_role("img", name="The search tree")
    betas = tree.get_by_text("β=").filter(visible=True)
    # A, B, D, H, I, E and J have been entered, and the path is A, B, E, J.
    expect(betas).to_have_text(["β=∞", "β=10", "β=∞", "β=10", "β=10", "β=9", "β=10"])
    press(area, "All α β")
    expect(betas).to_have_text(["β=∞", "β=10", "β=10", "β=10"])
    assert lies_within(tree, area)
    entered = [visit for visit in alphabeta(larger).root.walk() if not visit.is_leaf]
    expect(notebook.output(1).locator("svg").get_by_text("β=")).to_have_count(len(entered))


def test_why_and_a_failed_check_fit_a_laptop(run_cells):
    notebook = run_cells("from ttt_teach import *\nPlay(ConnectFour())", NEVER_CUTS)
    window = notebook.page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    game = notebook.output(0)
    hold(game.get_by_role("button", name="Column 4"))
    expect(game.get_by_role("status")).to_contain_text("Orange played")
    press(game, "Why that move?")
    for area in game, notebook.output(1):
        next_, places = area.get_by_role("button", name="Next step").first, set()
        hold(next_)
        for key in ["Home", *["c", "ArrowRight", "ArrowUp"] * 4, "End"]:
            notebook.page.keyboard.press(key, delay=100)
            places.add(tuple(next_.bounding_box().values()))
        assert len(places) == 1
        assert area.locator(".ttt-mounted").bounding_box()["height"] <= window


def test_jupyterlab_on_a_phone(run_cells):
    notebook = run_cells(
        f"from ttt_teach import *\nStepper(alphabeta({BOOK}), step=13)",
        "Practice(seed=1)",
        "Play(ConnectFour())",
        size=(360, 740),
    )
    notebook.page.evaluate("jupyterapp.shell.collapseLeft()")
    window = notebook.page.locator(".jp-WindowedPanel-outer")
    parts = [
        [".ttt-stepper-content > .ttt-picture svg", "[aria-label='Next step']", "[role='status']"],
        [".ttt-prompt", "input >> nth=0", "button:text('Check')"],
        [".ttt-board", "[role='status']"],
    ]
    for number, selectors in enumerate(parts):
        area = notebook.output(number)
        expect(area.locator(selectors[0])).to_be_visible()
        area.evaluate("area => area.scrollIntoView()")
        for selector in selectors:
            expect(area.locator(selector)).to_be_in_viewport(ratio=0.99)
            assert lies_within(area.locator(selector), window), selector
