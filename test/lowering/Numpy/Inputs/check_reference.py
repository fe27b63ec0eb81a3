import control
import numpy as np
import recurrence
import sweeps
import unknown
from numpy.testing import assert_allclose, assert_array_equal, assert_raises_regex


def check_sweeps():
    random = np.random.default_rng(0)
    fields = [random.random(shape, np.float32) for shape in [(9, 8), (9, 8), 6]]
    u, v, weights = (field.copy() for field in fields)
    for _ in range(3):
        for i in range(1, 8):
            for j in range(6):
                value = u[i - 1, j + 2] - (u[i + 1, j + 1] - 0.1)
                v[i, j + 1] = value * weights[j] if j < i else value
        u, v = v, u
    sweeps.run(fields, [np.int32(3)])
    assert_allclose(fields[:2], [v, u], atol=1e-6)


def check_control():
    cells, log = np.array([100, -7, -51, 3], np.int32), np.zeros(8, np.int32)
    assert control.run([cells, log], []) == [3, -6]
    assert_array_equal(cells, [1, 0, -6, 0])
    assert_array_equal(log[:4], [3, 1, 0, 0])


def check_recurrence():
    cells = np.arange(8, dtype=np.float32).reshape(2, 4)
    recurrence.run([cells], [])
    assert_array_equal(cells, [[6, 6, 5, 3], [22, 18, 13, 7]])


check_sweeps()
check_control()
check_recurrence()
with assert_raises_regex(ValueError, "cannot evaluate math.ctpop"):
    unknown.run([], [np.int32(1)])
