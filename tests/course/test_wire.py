import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from course.running import wire

numeric = arrays(st.sampled_from([bool, np.int64, float]), array_shapes(min_side=0))
leaves = st.none() | st.integers() | st.floats() | st.text() | numeric
values = st.recursive(
    leaves,
    lambda each: st.lists(each) | st.tuples(each, each) | st.dictionaries(st.text(), each),
    max_leaves=8,
)


@given(values)
def test_plain_data_come_back_unchanged(value):
    np.testing.assert_equal(wire.decode(wire.encode(value)), value)


@given(values, st.data())
def test_a_damaged_frame_is_refused_or_read_as_other_plain_data(value, data):
    frame = bytearray(wire.encode(value))
    frame[data.draw(st.integers(0, len(frame) - 1))] = data.draw(st.integers(0, 255))
    with suppress(wire.WireError):
        assert wire.encode(wire.decode(bytes(frame)))


@pytest.mark.parametrize("array", [["O", [1]], ["f", [10**12]], ["f", [0, 10**12]], ["f", [-1]], 3])
def test_impossible_arrays_are_refused(array):
    text = json.dumps({"array": array}).encode()
    with pytest.raises(wire.WireError):
        wire.decode(wire.HEADER.pack(len(text), 8) + text + bytes(8))
