"""Input scaling, fitted on the training rows alone and then applied to any rows."""

from msgspec import Struct
from msgspec.structs import replace

from tracer.engine.arrays import Array, Matrix, Rows, Vector
from tracer.experiment.spec import Scale

WHITENING_FLOOR = 0.1  # added to each variance, so that directions of pure noise stay small


class Scaling(Struct, frozen=True):
    """scaled = (x − offsets) / divisors, then times `mixing` where there is one."""

    kind: Scale
    offsets: Vector
    divisors: Vector
    mixing: Matrix | None = None

    def apply(self, inputs: Rows) -> Rows:
        import numpy as np

        rows = np.asarray(inputs)
        scaled: Array = rows - np.array(self.offsets, rows.dtype)
        scaled /= np.array(self.divisors, rows.dtype)
        if self.mixing is None:
            return scaled
        from tracer.engine.threads import one_thread

        with one_thread():
            mixed: Array = scaled @ np.array(self.mixing, rows.dtype)
        return mixed

    def undo(self, rows: Matrix) -> Matrix:
        """Back to the data's own units. Only targets need this, and they are never mixed."""
        return [[y * d + o for y, d, o in zip(row, self.divisors, self.offsets)] for row in rows]


def fit_scaling(kind: Scale, inputs: Rows, floor: float = WHITENING_FLOOR) -> Scaling | None:
    if kind == "none":
        return None
    import numpy as np

    rows = np.asarray(inputs)
    low, high = rows.min(axis=0), rows.max(axis=0)
    if kind == "minmax":
        offsets, divisors = low, high - low
    else:
        offsets, divisors = rows.mean(axis=0, dtype=float), rows.std(axis=0, dtype=float)
    divisors[(low == high) | (divisors == 0)] = 1  # a constant column becomes 0
    scaling = Scaling(kind, offsets.tolist(), divisors.tolist())
    if kind != "whiten":
        return scaling
    return replace(scaling, mixing=whitening(np.asarray(scaling.apply(rows)), floor))


def whitening(standard: Array, floor: float) -> Matrix:
    """Along each principal axis, divide by the deviation; then turn back to the features (ZCA)."""
    import numpy as np

    from tracer.engine.threads import one_thread

    with one_thread():  # more threads gain little here, and stall on a busy machine
        covariance = (standard.T @ standard).astype(float) / len(standard)
        variances, axes = np.linalg.eigh(covariance)
        mixing: Matrix = (axes / np.sqrt(variances + floor) @ axes.T).tolist()
    return mixing
