"""ROC and calibration plots, after the paper's Figure 5."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from panocrop.training.evaluation import Evaluation, auc, reliability

SINGLE_FEATURES = 5
INK = "#14213d"


def plot(evaluation: Evaluation, file_format: str) -> bytes:
    """Both plots side by side, as a file of a format that matplotlib writes."""
    figure = Figure(figsize=(10, 5.3), dpi=130, layout="constrained")
    left, right = figure.subplots(1, 2)
    _roc(left, evaluation)
    _calibration(right, evaluation)
    for axes in (left, right):
        axes.plot([0, 1], [0, 1], color="0.75", linestyle=":", zorder=0)
        axes.set(xlim=(0, 1.01), ylim=(0, 1.01), aspect="equal")
        axes.spines[["top", "right"]].set_visible(False)
    data = io.BytesIO()
    figure.savefig(data, format=file_format)
    return data.getvalue()


def _roc(axes: Axes, evaluation: Evaluation) -> None:
    good = evaluation.examples.good
    label = f"{auc(good, evaluation.quality):.2f}  the model"
    axes.plot(*roc_curve(good, evaluation.quality)[:2], label=label, color=INK, linewidth=2.5)
    for rank, (name, values) in enumerate(evaluation.single_features()):
        if rank < SINGLE_FEATURES or name == "distance":
            label = f"{auc(good, values):.2f}  {name}"
            style = "--" if name == "distance" else "-"
            axes.plot(*roc_curve(good, values)[:2], style, label=label, linewidth=1)
    axes.legend(title="AUC", loc="lower right", frameon=False, alignment="left")
    axes.set(
        title="The model and the best single features",
        xlabel="Bad windows accepted",
        ylabel="Good windows accepted",
    )


def _calibration(axes: Axes, evaluation: Evaluation) -> None:
    axes.plot(*reliability(evaluation.examples.good, evaluation.quality), "o-", color=INK)
    axes.set(
        title="Calibration, by tenths of the windows",
        xlabel="Predicted quality",
        ylabel="Share that was good",
    )
