"""How much data fslib takes."""

from fslib.errors import InputError

MAX_VALUES = 150_000_000
MAX_WORKBOOK_VALUES = 20_000_000
MAX_SIDE = 1_000_000  # samples, or features
MAX_LONG_ROWS = 7_000_000  # of a long table in text, before it is pivoted
MAX_PARQUET_ROWS = 20_000_000  # of one in Parquet, which is read a column at a time
MAX_BYTES = 3 * 10**9
MAX_ARCHIVE_BYTES = 20 * 10**9  # of each sample's file together, which are read one at a time
LARGEST_VALUE = 1e30  # sums of squares overflow not far above this
MAX_LINES = 50 * MAX_SIDE  # a cell of text may span many
MAX_LINE_BYTES = 64 * 2**20
MAX_PARSED_BYTES = 500 * 10**6  # Excel and ARFF, whose libraries hold every cell as an object


def check_shape(
    name: str, rows: int, columns: int, most: int = MAX_VALUES, *, most_rows: int = MAX_SIDE
) -> None:
    if rows > most_rows or columns > MAX_SIDE or rows * columns > most:
        raise InputError(
            f"{name} is too large: it is at least {rows:,} rows by {columns:,}. The limit is "
            f"{most:,} values and {most_rows:,} rows or columns. "
            + ("Keep fewer features or samples." if most == MAX_VALUES else "Save the table as CSV.")
        )


def check_size(name: str, size: int, most: int = MAX_BYTES) -> None:
    if size > most:
        raise InputError(
            f"{name} is too large: uncompressed, it is over the limit of {most / 10**9:g} GB for its kind. "
            + ("Keep fewer features or samples." if most >= MAX_BYTES else "Save the table as CSV.")
        )
