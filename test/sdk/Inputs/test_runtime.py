"""The stand-in SdkRuntime, against Inputs/echo compiled to `out` with a length of 2."""

import json
import os
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from cerebras.sdk import sdk_utils
from cerebras.sdk.debug.debug_util import debug_util
from cerebras.sdk.runtime.sdkruntimepybind import MemcpyDataType, MemcpyOrder, SdkRuntime
from numpy.testing import assert_array_equal

EVERYWHERE = (0, 0, 3, 2, 2)


def options(**changes):
    usual = {"data_type": MemcpyDataType.MEMCPY_32BIT, "order": MemcpyOrder.ROW_MAJOR}
    return {"streaming": False, "nonblock": False, **usual, **changes}


class Running(unittest.TestCase):
    def setUp(self):
        self.runner = SdkRuntime("out")
        self.words = self.runner.get_id("words")
        self.runner.load()
        self.runner.run()

    def fetch(self, region=EVERYWHERE, **changes):
        result = np.zeros(np.prod(region[2:]), np.float32)
        self.runner.memcpy_d2h(result, self.words, *region, **options(**changes))
        return result

    def test_row_major(self):
        self.runner.memcpy_h2d(self.words, np.arange(12, dtype="f4"), *EVERYWHERE, **options())
        assert_array_equal(self.fetch((1, 1, 1, 1, 2)), [8, 9])

    def test_column_major_varies_the_row_fastest(self):
        order = MemcpyOrder.COL_MAJOR
        sent = np.arange(12, dtype="f4")
        self.runner.memcpy_h2d(self.words, sent, *EVERYWHERE, **options(order=order))
        assert_array_equal(self.fetch((1, 1, 1, 1, 2)), [3, 9])
        assert_array_equal(self.fetch(order=order), sent)

    def test_broadcasts(self):
        sent = np.arange(6, dtype="f4")
        self.runner.memcpy_h2d_colbcast(self.words, sent, *EVERYWHERE, **options())
        assert_array_equal(self.fetch(), [*sent, *sent])
        self.runner.memcpy_h2d_rowbcast(self.words, sent[:4], *EVERYWHERE, **options())
        assert_array_equal(self.fetch(), [0, 1] * 3 + [2, 3] * 3)

    def test_launch_arguments_and_16_bit_data(self):
        halves, narrow = self.runner.get_id("halves"), MemcpyDataType.MEMCPY_16BIT
        container = sdk_utils.input_array_to_u32(np.full(12, -100, np.int16), None, 1)
        self.runner.memcpy_h2d(halves, container, *EVERYWHERE, **options(data_type=narrow))
        self.runner.memcpy_h2d(self.words, np.ones(12, "f4"), *EVERYWHERE, **options())
        self.runner.launch("mark", np.float32(0.5), np.int16(-1), nonblock=False)
        self.runner.memcpy_d2h(container, halves, *EVERYWHERE, **options(data_type=narrow))
        marked = sdk_utils.memcpy_view(container, np.int16)[::2]
        assert_array_equal(marked, [-101, -100, -99, -91, -90, -89])
        assert_array_equal(self.fetch(), [0.5, 1] * 6)

    def test_a_nonblocking_copy_arrives_by_stop(self):
        result, later = np.zeros(12, "f4"), options(nonblock=True)
        self.runner.memcpy_h2d(self.words, np.full(12, 7, "f4"), *EVERYWHERE, **later)
        self.runner.memcpy_d2h(result, self.words, *EVERYWHERE, **later)
        self.runner.stop()
        assert_array_equal(result, [7] * 12)

    def test_symbols_after_the_run(self):
        self.runner.launch("mark", 1.0, 0, nonblock=False)
        self.runner.stop()
        assert_array_equal(debug_util("out").get_symbol(6, 2, "halves", np.int16), [12, 0])

    def test_misuse(self):
        send, launch = self.runner.memcpy_h2d, self.runner.launch
        with self.assertRaisesRegex(RuntimeError, "32-bit elements"):
            send(self.words, np.zeros(12), *EVERYWHERE, **options())
        with self.assertRaisesRegex(RuntimeError, "has 11 elements"):
            send(self.words, np.zeros(11, "f4"), *EVERYWHERE, **options())
        with self.assertRaisesRegex(TypeError, "order"):
            send(self.words, np.zeros(12, "f4"), *EVERYWHERE, streaming=False)
        with self.assertRaisesRegex(RuntimeError, "takes 2 arguments"):
            launch("mark", 1.0, nonblock=False)
        for unsuitable in (0.5, 40000):
            with self.assertRaisesRegex(RuntimeError, "does not suit .*i16"):
                launch("mark", 1.0, unsuitable, nonblock=False)
        with self.assertRaisesRegex(RuntimeError, "not exported"):
            self.runner.get_id("absent")
        with self.assertRaisesRegex(RuntimeError, "it is running"):
            self.runner.run()
        with self.assertRaisesRegex(RuntimeError, "rectangle"):
            send(self.words, np.zeros(12, "f4"), 1, 0, 3, 2, 2, **options())


class Loading(unittest.TestCase):
    def test_parameters_are_recorded(self):
        self.assertEqual(int(json.loads(Path("out/out.json").read_text())["params"]["length"]), 2)

    def test_no_real_system_can_be_reached(self):
        with self.assertRaisesRegex(RuntimeError, "stand-in .* cannot reach system.invalid:9000"):
            SdkRuntime("out", cmaddr="system.invalid:9000").load()

    def test_a_system_needs_its_whole_fabric(self):
        with self.assertRaisesRegex(RuntimeError, "--fabric-dims=762,1172"):
            SdkRuntime("out", cmaddr="stand-in:1").load()


class Overruns(unittest.TestCase):
    def fill_one_too_many(self):
        runner = SdkRuntime("out")
        runner.load()
        runner.run()
        runner.launch("fill", 3, nonblock=False)

    def test_stop_unless_allowed(self):
        with self.assertRaisesRegex(RuntimeError, r"pe.csl:\d+:.*'words'"):
            self.fill_one_too_many()
        with mock.patch.dict(os.environ, WAFER_OVERRUNS="allow"):
            self.fill_one_too_many()


class Helpers(unittest.TestCase):
    def test_a_sentinel_adds_indices(self):
        words = sdk_utils.input_array_to_u32(np.array([5, 6, 7], np.uint16), 1, 2)
        assert_array_equal(words, [5, 0x10006, 7])

    def test_cycles_span_48_bits(self):
        stamps = np.array([0xFFFF, 0xFFFF, 0, 4, 0, 1], np.uint16)
        self.assertEqual(sdk_utils.calculate_cycles(stamps.view(np.float32)), 5)


if __name__ == "__main__":
    unittest.main()
