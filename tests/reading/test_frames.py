import numpy as np
import pandas as pd
import pytest

from fslib.reading.containers.frames import write_csv


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("cell", [3, 0.1 + 0.2, np.nan, np.inf])
def test_a_wide_frame_is_written_as_pandas_writes_it(tmp_path, index, cell):
    values = np.arange(-900, 900).reshape(3, 600).astype(type(cell))
    values[1, [0, 7, -1]] = cell
    frame = pd.DataFrame(values, pd.Index(["a", "b,c", "null"], name="sample")).add_prefix('g"')
    frame.insert(0, "note", ["two\nlines", None, "é"])
    frame["class"] = pd.Categorical(["ill", "well", "ill"])
    write_csv(frame, tmp_path / "frame.csv", index)
    assert (tmp_path / "frame.csv").read_bytes() == frame.to_csv(index=index).encode()
