import numpy as np
import pandas as pd
import pytest

from fslib import InputError, read_dataset
from fslib.reading.containers.frames import wide_grid


def wide(cell):
    values = np.random.default_rng(0).normal(9, 3, (130, 2400)).round(3).astype(type(cell))
    values[1, [0, 700, -1]] = cell
    frame = pd.DataFrame(values).add_prefix(' g"')
    frame.insert(0, "note", ["two\nlines", None, "é", "007", "a,b"] * 26)
    frame.insert(80, "site", ["01", "02"] * 65)
    frame["class"] = pd.Categorical(["ill", "ill", "well", "ill", "well"] * 26)
    return frame


@pytest.mark.parametrize("index", [[], ["sample"], ["sample", "patient"]])
@pytest.mark.parametrize("cell", [3, 0.1 + 0.2, np.nan, -np.inf])
def test_a_wide_frame_is_read_as_its_csv_file_is(tmp_path, index, cell):
    frame = wide(cell)
    if index:
        names = {name: [f"{name} {i}" for i in range(len(frame))] for name in index}
        frame = frame.assign(**names).set_index(index)
    assert (wide_grid("", frame, bool(index)) is None) == np.isinf(cell)
    frame.to_csv(tmp_path / "DataFrame", index=bool(index))
    direct, saved = (read_dataset(source, "class") for source in (frame, tmp_path / "DataFrame"))
    assert (direct.digest, direct.roles, direct.findings) == (saved.digest, saved.roles, saved.findings)
    pd.testing.assert_frame_equal(direct.clinical, saved.clinical)


def test_a_wide_frame_with_levels_of_names_is_refused():
    frame = wide(3)
    frame.columns = pd.MultiIndex.from_product([["rna"], frame.columns])
    with pytest.raises(InputError, match="several levels"):
        read_dataset(frame)
