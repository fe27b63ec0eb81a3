"""Writes inputs for the kernel `smooth`, or checks its output after 2 steps at weight 0.25."""

import sys

import numpy as np

u, v = np.random.default_rng(5).integers(0, 100, (2, 7, 6, 5)).astype(np.float32)
if sys.argv[1] == "write":
    np.save("u in.npy", u)
    np.save("v.npy", v[1:-1])
    np.save("flat.npy", u.ravel())
else:
    np.testing.assert_array_equal(np.load(sys.argv[2]), v[1:-1] + 0.5 * (u[:-2] + u[2:]))
