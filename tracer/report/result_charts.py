"""What trained networks do: their decision boundaries, confusions or predictions, a panel each."""

import math
import re
from collections.abc import Callable, Sequence
from textwrap import fill

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from msgspec import Struct

from tracer.engine.arrays import Array, plain
from tracer.engine.network import Network
from tracer.engine.scores import classes_of, mean_target
from tracer.engine.vector import VectorEngine
from tracer.experiment.experiment import Experiment
from tracer.experiment.results import Assessment
from tracer.report.canvas import BLUE, COLOURS, GREY, INK, ORANGE, short
from tracer.report.parts import Chart

GRID_POINTS = 120  # along each side
MOST_DOTS = 600
MARKERS = "o^sDvP*"
MOST_CLASSES, MOST_COUNTED_CLASSES = 40, 16
MOST_TARGETS = 3
MOST_PANELS = 12


class Case(Struct, frozen=True):
    """A trained network, and how it did."""

    name: str
    experiment: Experiment
    network: Network
    result: Assessment


def has_boundary(experiment: Experiment) -> bool:
    problem = experiment.problem
    return len(problem.input_names) == 2 and 0 < len(problem.classes) <= len(COLOURS)


def result_charts(cases: Sequence[Case]) -> list[Chart]:
    """The kind that fits the problem. Too many classes are left to the tables."""
    experiment = cases[0].experiment
    if has_boundary(experiment):
        return [boundary_chart(cases)]
    if experiment.problem.classes:
        return [confusion_chart(cases)] if len(experiment.problem.classes) <= MOST_CLASSES else []
    chart = fit_chart if len(experiment.problem.input_names) == 1 else prediction_chart
    return [chart(cases, at) for at in range(min(MOST_TARGETS, experiment.network.sizes[-1]))]


def panels(
    name: str,
    caption: str,
    cases: Sequence[Case],
    draw_case: Callable[[Axes, Case], None],
    most_columns: int,
    height: float,
) -> Chart:
    """`height` is that of a lone panel."""
    rows = math.ceil(len(cases) / most_columns)
    columns = math.ceil(len(cases) / rows)

    def draw(figure: Figure) -> None:
        legend: dict[str, Artist] = {}
        for place, case in enumerate(cases):
            # Only the outer panels are labelled, so all must have the same axes.
            first = figure.axes[0] if place else None
            axes = figure.add_subplot(rows, columns, place + 1, sharex=first, sharey=first)
            draw_case(axes, case)
            axes.set_title(wrapped(case.name, 104 // columns), fontsize=7.5)
            if place % columns:
                axes.set_ylabel("")
                axes.tick_params(labelleft=False)
            if place + columns < len(cases):
                axes.set_xlabel("")
                axes.tick_params(labelbottom=False)
            legend |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels())}
        if legend:
            figure.legend(handles=legend.values(), loc="outside lower center", ncols=4)

    tall = height if len(cases) == 1 else 0.8 + rows * min(height - 0.9, 0.35 + 6.2 / columns)
    return Chart(name, caption, draw, min(8.6, tall), width=6.6 if columns > 1 else 5.4)


def wrapped(setting: str, width: int) -> str:
    """Lines break after commas, so that a name stays with its value."""
    return fill(re.sub("(?<!,) ", "\N{NO-BREAK SPACE}", setting), width, break_on_hyphens=False)


def thinned(result: Assessment) -> slice:
    return slice(None, None, math.ceil(result.count / MOST_DOTS))


def samples_drawn(result: Assessment) -> str:
    step, kind = thinned(result).step, "test" if result.held_out else "training"
    return f"one in {step} of the {kind} samples" if step > 1 else f"the {kind} samples"


def predict(case: Case, points: Array) -> Array:
    """From and in the data's own units."""
    experiment = case.experiment
    inputs = np.asarray(experiment.scaling.apply(points) if experiment.scaling else points)
    engine = VectorEngine(case.network, experiment.train)
    pieces = np.split(inputs, len(inputs) // GRID_POINTS)  # a wide network needs much room a point
    outputs = np.vstack([engine.forward(piece)[-1] for piece in pieces])
    scaling = experiment.target_scaling
    return np.array(scaling.undo(plain(outputs))) if scaling else outputs


def class_leads(case: Case, xs: Array, ys: Array) -> Array:
    """How far each class leads all others, on a grid in the data's own units: [class, y, x]."""
    outputs = predict(case, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).T
    if len(outputs) == 1:
        outputs = np.vstack([1 - outputs, outputs])
    leads = [own - np.delete(outputs, at, axis=0).max(axis=0) for at, own in enumerate(outputs)]
    return np.reshape(leads, (-1, len(ys), len(xs)))


def boundary_chart(cases: Sequence[Case]) -> Chart:
    def draw(axes: Axes, case: Case) -> None:
        problem, result = case.experiment.problem, case.result
        points = np.asarray((problem.test or problem.train).inputs, float)
        everything = np.vstack([points, problem.train.inputs])
        low, high = everything.min(axis=0), everything.max(axis=0)
        margin = np.where(high > low, 0.08 * (high - low), 1)
        xs, ys = np.linspace(low - margin, high + margin, GRID_POINTS).T

        dots, shown = points[thinned(result)], thinned(result)
        true = np.array(classes_of(result.targets[shown]))
        size = min(6, max(3, 36 / len(dots) ** 0.5)) * (1 if len(cases) == 1 else 0.6)
        for at, lead in enumerate(class_leads(case, xs, ys)):
            if lead.max() > 0:
                axes.contourf(xs, ys, lead, [0, 2 * lead.max()], colors=[COLOURS[at]], alpha=0.14)
            if lead.min() < 0 < lead.max():
                axes.contour(xs, ys, lead, [0], colors=[INK], linewidths=1)
            label = f"class {short(problem.classes[at])}"
            axes.plot(
                *dots[true == at].T, MARKERS[at], c=COLOURS[at], ms=size, mew=0.3, label=label
            )
        wrong = dots[true != classes_of(result.predictions[shown])]
        if len(wrong) and len(cases) == 1:
            axes.plot(*wrong.T, "o", c=INK, mfc="none", mew=0.5, ms=size + 4, label="wrong")
        axes.set(xlabel=short(problem.input_names[0]), ylabel=short(problem.input_names[1]))
        axes.set(xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]), box_aspect=1)
        axes.spines[:].set_visible(True)

    caption = (
        "The decision boundary of the final weights. Shading is the predicted class, and the marks "
        f"are {samples_drawn(cases[0].result)}, by true class."
    )
    return panels("decision-boundary", caption, cases, draw, most_columns=4, height=4.0)


def confusion_chart(cases: Sequence[Case]) -> Chart:
    names = [short(name) for name in cases[0].experiment.problem.classes]
    is_counted = len(names) <= MOST_COUNTED_CLASSES

    def draw(axes: Axes, case: Case) -> None:
        counts = np.array(case.result.confusion)
        axes.pcolormesh(counts, cmap="Blues", norm=PowerNorm(0.5, 0), edgecolor="white")
        size = min(8.5, 110 / len(names) / min(2, len(cases)))
        for (row, column), count in np.ndenumerate(counts) if is_counted else ():
            colour = "white" if count > 0.4 * counts.max() else INK if count else GREY
            place = column + 0.5, row + 0.55
            axes.text(*place, str(count), c=colour, size=size, ha="center", va="center")
        middles = np.arange(len(names)) + 0.5
        if len(names) * max(map(len, names)) > 56 / min(2, len(cases)):
            slant = 30 if is_counted else 60
            axes.set_xticks(middles, names, rotation=slant, ha="right", rotation_mode="anchor")
        else:
            axes.set_xticks(middles, names)
        axes.set_yticks(middles, names)
        axes.set(xlabel="predicted class", ylabel="true class", ylim=(len(names), 0))
        axes.tick_params(length=0, labelsize=8.5 if is_counted else 6.5)
        axes.spines[:].set_visible(False)

    caption = "The confusion matrix. Samples on the diagonal are classified rightly."
    caption += " Darker cells hold more." * (not is_counted)
    height = min(5.4, 1.7 + 0.25 * len(names))
    return panels("confusion-matrix", caption, cases, draw, 2, height)


def fit_chart(cases: Sequence[Case], target: int) -> Chart:
    """With one input, the whole function that was learnt can be drawn."""
    problem = cases[0].experiment.problem
    across, up = short(problem.input_names[0]), short(problem.target_names[target])

    def draw(axes: Axes, case: Case) -> None:
        problem, shown = case.experiment.problem, thinned(case.result)
        points = np.asarray((problem.test or problem.train).inputs, float)
        everything = np.vstack([points, problem.train.inputs])
        xs = np.linspace(everything.min(axis=0), everything.max(axis=0), 2 * GRID_POINTS)
        true = [row[target] for row in case.result.targets[shown]]
        axes.plot(points[shown], true, "o", color=BLUE, ms=2.5, label="sample")
        axes.plot(xs, predict(case, xs)[:, target], color=ORANGE, label="network")
        axes.set(xlabel=across, ylabel=up)

    caption = f"The {up} that the final weights predict, and {samples_drawn(cases[0].result)}."
    return panels("fit", caption, cases, draw, most_columns=3, height=3.1)


def prediction_chart(cases: Sequence[Case], target: int) -> Chart:
    name = short(cases[0].experiment.problem.target_names[target])

    def column(rows: Sequence[Sequence[float]], result: Assessment) -> list[float]:
        return [row[target] for row in rows[thinned(result)]]

    results = [case.result for case in cases]
    drawn = [x for r in results for x in (*column(r.targets, r), *column(r.predictions, r))]
    margin = 0.08 * (max(drawn) - min(drawn)) or 1
    span = min(drawn) - margin, max(drawn) + margin

    def draw(axes: Axes, case: Case) -> None:
        result = case.result
        true, predicted = column(result.targets, result), column(result.predictions, result)
        axes.plot(true, predicted, "o", color=BLUE, ms=6 if len(true) < 40 else 2.5, label="sample")
        axes.plot(span, span, color=GREY, linewidth=0.8, label="exactly right", zorder=1)
        mean = mean_target(case.experiment.problem.train.targets)[target]
        axes.axhline(mean, color=GREY, linestyle="dotted", label="baseline")
        axes.set(xlabel=f"true {name}", ylabel="predicted", xlim=span, ylim=span, box_aspect=1)

    caption = (
        f"Predicted against true {name}, for {samples_drawn(cases[0].result)}. "
        "The baseline always predicts the training mean."
    )
    return panels("predictions", caption, cases, draw, most_columns=4, height=3.1)
