"""A script that turns an SPSS or Stata file into an Arrow stream on standard output.

A damaged file can crash ReadStat, and with it the whole app, so it is read in a process of its own.
Its arguments are the program, the file, and the most rows and the most values to read.
"""

import sys

import pandas as pd
import pyarrow as pa

TOO_LARGE = 3  # the exit status; the file's rows and columns are then printed


def _read(program: str, path: str, most_rows: int, most_values: int) -> pd.DataFrame:
    """A column takes its value labels if every value has one."""
    import pyreadstat

    read = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    _, described = read(path, metadataonly=True)
    width = described.number_columns or 1
    most_rows = min(most_rows, most_values // width)
    if (described.number_rows or 0) > most_rows:
        print(described.number_rows, width)
        sys.exit(TOO_LARGE)
    frame, described = read(path, row_limit=most_rows + 1)  # some files do not state their length
    for name, labels in described.variable_value_labels.items():
        if name in frame and frame[name].dropna().isin(list(labels)).all():
            frame[name] = frame[name].map(labels)
    # Stata's usual numbers have single precision, in which 5.1 would otherwise become 5.099999904.
    single = [name for name, kind in described.readstat_variable_types.items() if kind == "float"]
    return frame.astype({name: "float32" for name in single if frame[name].dtype == float})


if __name__ == "__main__":
    program, path, most_rows, most_values = sys.argv[1:]
    table = pa.Table.from_pandas(_read(program, path, int(most_rows), int(most_values)))
    with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as stream:
        stream.write_table(table)
