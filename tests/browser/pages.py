"""Working a page as a visitor does."""

SETTLED = """() => {
  const all = [...document.querySelectorAll('.xp-live')];
  const charts = [...document.querySelectorAll('.xp-chart')];
  return all.length && all.every(node => node.matches('[aria-busy=false]'))
    && charts.every(chart => chart.dataset.frame);
}"""
MARKS = """node => {
  const view = node.closest('.xp-live').experiment.stage.views.find(v => v.node === node);
  const arrays = mark => Object.keys(mark.data).map(name => [name, [...mark[name]]]);
  return Object.fromEntries(
    view.marks.map(mark => [mark.label || mark.kind, Object.fromEntries(arrays(mark))]));
}"""
PLACE = """(node, [x, y]) => {
  const { view, canvas } = node.closest('.xp-live').experiment.stage.views
    .find(v => v.node === node);
  const { left, top } = canvas.getBoundingClientRect();
  return [left + view.x(x), top + view.y(y)];
}"""


def settle(page):
    page.wait_for_function(SETTLED)


def visit(page, url):
    page.goto(url)
    settle(page)
    return page


def control(page, name):
    return page.locator(f'[data-control="{name}"]')


def type_in(page, name, value):
    box = control(page, name).locator("input[type=text]")
    box.fill(str(value))
    box.press("Enter")
    settle(page)


def value_of(page, name):
    return float(control(page, name).locator("input[type=text]").input_value())


def choose(page, name, words):
    if control(page, name).locator("select").count():
        control(page, name).locator("select").select_option(label=words)
    else:
        control(page, name).get_by_label(words, exact=True).click()
    settle(page)


def press(page, words):
    page.get_by_role("button", name=words, exact=True).first.click()
    settle(page)


def chart(page, title):
    return (
        page.locator(".xp-chart").filter(has=page.locator(".xp-chart-title", has_text=title)).first
    )


def marks_of(page, title):
    """The arrays that a chart has drawn, by each mark's label or else its kind."""
    return chart(page, title).evaluate(MARKS)


def place_of(page, title, x, y):
    """Where on the screen a chart draws the point (x, y)."""
    return chart(page, title).evaluate(PLACE, [x, y])


def drag(page, title, start, end):
    page.mouse.move(*place_of(page, title, *start))
    page.mouse.down()
    page.mouse.move(*place_of(page, title, *end), steps=4)
    page.mouse.up()


def table_rows(page):
    rows = page.locator(".xp-table tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return {row[0]: row[1:] for row in rows}
