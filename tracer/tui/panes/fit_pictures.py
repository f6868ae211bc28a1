"""Decision regions, predicted against true, and the confusion matrix."""

import numpy as np
from textual.geometry import Region

from tracer.engine.arrays import Array, Matrix
from tracer.engine.scores import array_classes, confusion, rmse
from tracer.experiment.experiment import Experiment
from tracer.timeline.step import figure
from tracer.timeline.survey import Survey
from tracer.tui.canvas import Canvas, Span, shortened
from tracer.tui.inks import lit
from tracer.tui.panes.chart import MARGIN, Chart, extent, ticks
from tracer.tui.panes.pane import HINT
from tracer.tui.session import Session

GLYPHS = "o+x*#%"  # a class each, so that colour is never the only sign
LEGEND_WIDTH = 14
MOST_POINTS = 400


def draw_title(canvas: Canvas, title: str, score: str) -> None:
    canvas.heading(0, Span(title, "bold", "next_view"))
    if len(title) + len(score) + 6 <= canvas.width:
        canvas.right(canvas.width - 1, 0, [Span(f" {score} ")])


def share_right(survey: Survey, right: int) -> str:
    count = len(survey.some_rows)
    return f"{right} of {count}{' sampled' * (count < len(survey.inputs))} right"


def current_row(session: Session) -> int | None:
    return session.cursor.steps.record.row if session.cursor.steps else None


def padded(values: Array) -> tuple[float, float]:
    low, high = extent([float(values.min()), float(values.max())])
    return low - (high - low) / 20, high + (high - low) / 20


def decision_regions(canvas: Canvas, session: Session) -> None:
    survey, problem = session.survey(), session.experiment.problem
    points = survey.inputs[survey.some_rows]
    true = array_classes(survey.targets[survey.some_rows])
    wrong = true != array_classes(survey.outputs(points))
    draw_title(canvas, "decision regions", share_right(survey, int((~wrong).sum())))
    height = canvas.height - 2
    width = max(4, min(canvas.width - MARGIN - LEGEND_WIDTH, 3 * height))
    xs, ys = padded(survey.inputs[:, 0]), padded(survey.inputs[:, 1])
    chart = Chart(canvas, Region(0, 1, MARGIN + width, height), xs, ys)
    label_inputs(chart, session.experiment)
    grounds = draw_grounds(chart, survey)
    if len(points) > MOST_POINTS:  # they would hide the regions
        wrong = wrong[: chart.area.area // 3]
    for place in np.argsort(wrong, kind="stable").tolist():  # the wrong ones go on top
        x, y = chart.dot_of(points[place].tolist())
        kind = int(true[place]) % len(GLYPHS)
        ink = f"class{kind} on:ground{grounds[y // 4 - chart.area.y][x // 2 - chart.area.x]}"
        canvas.text(x // 2, y // 4, GLYPHS[kind], ink)
    draw_legend(canvas, chart.area.right + 1, problem.classes)
    if (row := current_row(session)) is not None:
        chart.mark(survey.inputs[row].tolist(), "◆", lit("accent"))
        canvas.text(chart.area.right + 1, height, "◆ this sample", "accent")


def label_inputs(chart: Chart, experiment: Experiment) -> None:
    """In the data's own units, unless whitening has mixed the two inputs."""
    corners: Matrix = list(zip(chart.xs, chart.ys))
    if experiment.scaling and not experiment.scaling.mixing:
        corners = experiment.scaling.undo(corners)
    (left, bottom), (right, top) = corners
    across, up = experiment.problem.input_names
    low, high = ticks((left, right))
    chart.label_x(low, shortened(across, max(2, chart.area.width - 14)), high)
    chart.label_y((bottom, top))
    chart.canvas.text(0, 1 + chart.area.height // 2, shortened(up, 6).rjust(6), "muted")


def draw_grounds(chart: Chart, survey: Survey) -> list[list[int]]:
    """Tint each cell by the class predicted there, dot the boundaries, and return the tints."""
    area, canvas = chart.area, chart.canvas
    xs, ys = np.linspace(*chart.xs, 2 * area.width), np.linspace(*chart.ys, 4 * area.height)[::-1]
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    classes = array_classes(survey.outputs(grid)).reshape(len(ys), len(xs))
    grounds: list[list[int]] = (classes[2::4, 1::2] % len(GLYPHS)).tolist()
    for y, row in enumerate(grounds, area.y):
        canvas.inks[y][area.x : area.right] = [f"on:ground{kind}" for kind in row]
    edges = (classes[:-1, :-1] != classes[1:, :-1]) | (classes[:-1, :-1] != classes[:-1, 1:])
    for y, x in np.argwhere(edges).tolist():
        dot = 2 * area.x + x, 4 * area.y + y
        canvas.line(dot, dot, f"on:ground{grounds[y // 4][x // 2]}")
    return grounds


def draw_legend(canvas: Canvas, x: int, classes: tuple[str, ...]) -> None:
    shown = classes[: max(0, canvas.height - 4)]
    for place, name in enumerate(shown):
        kind, name = place % len(GLYPHS), f"class {name}" if len(name) < 3 else name
        glyph = Span(GLYPHS[kind], f"class{kind} on:ground{kind}")
        canvas.spans(
            x, 1 + place, [glyph, Span(f" {shortened(name, max(3, canvas.width - x - 2))}")]
        )
    canvas.spans(x, 1 + len(shown), [Span("⠔"), Span(" boundary", "muted")])


def predicted_against_true(canvas: Canvas, session: Session) -> None:
    survey, scaling, row = session.survey(), session.experiment.target_scaling, current_row(session)
    rows = [*survey.some_rows.tolist(), row or 0]
    true, predicted = survey.targets[rows].tolist(), survey.outputs(survey.inputs[rows]).tolist()
    if scaling:
        true, predicted = scaling.undo(true), scaling.undo(predicted)
    draw_title(canvas, "predicted against true", f"RMSE {figure(rmse(true[:-1], predicted[:-1]))}")
    span = extent(value for values in (*true, *predicted) for value in values)
    height = canvas.height - 2
    width = max(4, min(canvas.width - MARGIN - LEGEND_WIDTH, 3 * height))
    chart = Chart(canvas, Region(0, 1, MARGIN + width, height), span, span)
    low, high = ticks(span)
    chart.label_x(low, "true", high)
    canvas.text(1, 1 + height // 2, "pred.", "muted")
    chart.curve([(end, end) for end in span], "muted", dashed=True)
    for targets, outputs in zip(true[:-1], predicted[:-1]):
        for point in zip(targets, outputs):
            chart.mark(point, "o", "bold plus")
    canvas.spans(chart.area.right + 1, 1, [Span("o", "bold plus"), Span(" a row")])
    canvas.text(chart.area.right + 1, 2, "⠔ perfect", "muted")
    if row is not None:
        chart.mark((true[-1][0], predicted[-1][0]), "◆", "bold accent")
        canvas.text(chart.area.right + 1, 3, "◆ this sample", "accent")


def confusion_matrix(canvas: Canvas, session: Session) -> None:
    survey, names = session.survey(), session.experiment.problem.classes
    outputs = survey.outputs(survey.inputs[survey.some_rows])
    counts = confusion(survey.targets[survey.some_rows], outputs)
    right = sum(row[place] for place, row in enumerate(counts))
    draw_title(canvas, "confusion", share_right(survey, right))
    width = max(3, min(7, (canvas.width - 9) // len(counts)), len(str(max(map(max, counts)))) + 1)
    margin = max(8, min(24, canvas.width - width * len(counts) - 1))
    shown = min(len(counts), canvas.height - 2, (canvas.width - margin) // width)
    canvas.text(1, 1, "true ↓  predicted →" if margin > 20 else "true ↓", "muted")
    if shown < len(counts):
        shown = min(shown, canvas.height - 3)
        canvas.text(1, canvas.height - 1, f"the first {shown} of {len(counts)} classes", HINT)
    for place, row in enumerate(counts[:shown]):
        canvas.text(margin + width * place, 1, f"{place + 1:>{width}}", "muted")
        name = Span(f" {shortened(names[place], margin - 3)}")
        canvas.spans(0, 2 + place, [Span(f"{place + 1:>2}", "muted"), name])
        for other, count in enumerate(row[:shown]):
            ink = "bold update" if other == place else "error" if count else "rule"
            canvas.text(margin + width * other, 2 + place, f"{count or '·':>{width}}", ink)
