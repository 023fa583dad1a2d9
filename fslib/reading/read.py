"""Files to a Dataset: `load` reads them, `assemble` applies the user's choices, `read_dataset` does both."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fslib.dataset.class_order import declared_orders
from fslib.dataset.dataset import Dataset
from fslib.dataset.patients import PATIENT_RULES
from fslib.errors import InputError, listed
from fslib.options import options_of, pairs, refuse_unknown
from fslib.reading import platforms
from fslib.reading.assemble import assemble
from fslib.reading.choices import StudyDesign
from fslib.reading.containers.frames import wide_grid
from fslib.reading.features.cycles import with_cycles
from fslib.reading.features.layers import layer_names, split_by_kind, without_layers
from fslib.reading.formats.h5ad import from_anndata
from fslib.reading.formats.orientation import Hints
from fslib.reading.formats.tables import from_grid, read_table
from fslib.reading.in_memory import TABLE, TABLES, InMemory, Input, as_file
from fslib.reading.joins import annotate, join_tables
from fslib.reading.marking.reader import read_marked
from fslib.reading.opening import ReadOptions
from fslib.reading.platforms.microbiome import with_absent_taxa
from fslib.reading.questions import with_questions_as_warnings
from fslib.reading.roles.batches import with_batches_in_names
from fslib.reading.roles.strays import set_aside_strays
from fslib.reading.sample_sheets import tcga
from fslib.reading.sample_sheets.sheet_joins import join_sheets
from fslib.reading.sample_sheets.sheets import Sheet, read_sheet
from fslib.reading.table import Table

__all__ = ["PATIENT_RULES", "StudyDesign", "Table", "assemble", "load", "read_dataset"]


def read_dataset(
    path: Any,
    target: str | None = None,
    labels: Any = None,
    *,
    annotation: Any = None,
    known_features: Iterable[str] = (),
    **options: Any,
) -> Dataset:
    """Read and check a table of measurements. The result's `findings` say how it was understood.

    Parameters
    ----------
    path : a file, a DataFrame or an AnnData; several tables, each a layer; or each sample's own
        file, such as its counts.
    target : the outcome's column or row. By default an obvious one; failing that, the result has no outcome.
    labels : sample sheets, joined by identifier, or a CLS file.
    annotation : a GEO platform or other table that gives each feature's symbol and description.
    known_features : for new samples, the features of a saved panel. They settle the orientation and are
        never left out. No outcome is guessed, and `target` may be absent.
    options : those that ``fslib inspect --help`` lists about the file, the outcome and the design, with
        underscores: ``samples_in="columns"``, ``covariates=["age"]``.

    Examples
    --------
    >>> table = Path("study.csv")
    >>> _ = table.write_text("sample,TP53,ESR1,class\\nP1,1.2,7.5,ill\\nP2,3.4,7.1,well\\nP3,1.5,6.8,ill\\n")
    >>> read_dataset(table, "class")
    Dataset(3 samples, 2 features, {'ill': 2, 'well': 1})
    """
    refuse_unknown(options, options_of(ReadOptions) | options_of(StudyDesign))
    opening = {name: options.pop(name) for name in options_of(ReadOptions) if name in options}
    reading = StudyDesign(target=target, **options)
    table = load(
        path, labels, annotation=annotation, known_features=known_features, target=reading.target, **opening
    )
    return assemble(table, reading)


def load(
    path: Any,
    labels: Any = None,
    *,
    annotation: Any = None,
    known_features: Iterable[str] = (),
    target: str | None = None,
    **options: Any,
) -> Table:
    """Read and join the files. `options` are those of a ReadOptions, and `target` only helps to orient."""
    opening = ReadOptions(**options)
    if not (tables := TABLES.checked("path", path)):
        raise InputError("No data file was given. Choose a table of samples and features.")
    sheets = [sheet_beside(tables[0], source, opening) for source in TABLES.checked("labels", labels)]
    listed_samples = frozenset(name for sample_sheet in sheets for name in sample_sheet.names)
    hints = Hints(opening, target, frozenset(known_features), listed_samples)
    are_files = all(isinstance(source, Path) for source in tables)
    if are_files and (gathered := platforms.from_files(list(tables), opening)):
        table = with_absent_taxa(gathered, hints.features)
    else:
        table = _joined(tables, hints)
    table = join_sheets(table, sheets)
    if source := TABLE.checked("annotation", annotation):
        table = annotate(table, sheet_beside(tables[0], source, opening, of_features=True))
    table = set_aside_strays(replace(table, known_features=hints.features))
    return with_batches_in_names(tcga.understood(table))


def sheet_beside(table: Input, source: Input, opening: ReadOptions, *, of_features: bool = False) -> Sheet:
    """The sample sheet or annotation of a table, which may be another sheet of the same workbook."""
    beside = table if isinstance(table, Path) else Path()
    encoding = opening.encoding if isinstance(source, Path) else None
    with as_file(source) as path:
        sheet = read_sheet(path, beside, opening.sheet, of_features=of_features, encoding=encoding)
    return sheet if isinstance(source, Path) else replace(sheet, orders=declared_orders(source.content))


def _joined(sources: Sequence[Input], hints: Hints) -> Table:
    opening = hints.opening
    names = layer_names([source.name for source in sources])
    quantities = _quantities(opening.quantity, names, are_new=bool(hints.features))
    first = replace(hints, opening=replace(opening, quantity=quantities.get(names[0])))
    table = _layer(sources[0], names[0], first, len(sources) > 1)
    for source, name in zip(sources[1:], names[1:], strict=True):
        # The other options describe the first table alone.
        other = ReadOptions(encoding=opening.encoding, quantity=quantities.get(name))
        hints = replace(hints, opening=other, samples=hints.samples | set(table.samples))
        further = _layer(source, name, hints, True)
        if opening.layout is not None:
            further = with_questions_as_warnings(further)
        table = join_tables(table, further, source.name)
    if 1 < len(table.layers) < len(table.data.features):  # A file for each feature makes one table.
        return table
    return replace(table, data=without_layers(table.data), layers=())


def _quantities(quantity: str | None, layers: list[str], are_new: bool) -> dict[str, str | None]:
    """The quantity of each file that has one: the first, or those that are named, as in ``qpcr=Ct``."""
    if not quantity or "=" not in quantity or (len(layers) == 1 and not are_new):
        return {layers[0]: quantity}
    named = dict(pairs(quantity))
    if not are_new and (unknown := named.keys() - set(layers)):
        raise InputError(f"There is no layer {listed(sorted(unknown))}. They are {listed(layers, 12)}.")
    return {**named}


def _layer(source: Input, name: str, hints: Hints, is_joined: bool) -> Table:
    table = with_absent_taxa(_one_table(source, hints), hints.features)
    if is_joined:
        findings = [one.in_layer(name) if one.id == "cycles" else one for one in table.data.findings]
        table = table.with_data(findings=tuple(findings))
    return split_by_kind(replace(table, known_features=hints.features), name)


def _one_table(source: Input, hints: Hints) -> Table:
    if isinstance(source, Path):
        return with_cycles(_from_file(source, hints), hints.opening)
    if source.is_anndata:
        return from_anndata(source.content, source.name, hints.opening.quantity)
    table = _from_frame(source, replace(hints, opening=replace(hints.opening, encoding=None)))
    return replace(with_cycles(table, hints.opening), orders=declared_orders(source.content))


def _from_frame(source: InMemory, hints: Hints) -> Table:
    is_plain = hints.opening.layout is None and hints.opening.quantity is None
    if is_plain and (grid := wide_grid(source.name, source.content, source.names_rows)):
        return from_grid(grid, hints)
    with as_file(source) as path:
        return _from_file(path, hints)


def _from_file(path: Path, hints: Hints) -> Table:
    layout = hints.opening.layout
    if layout is None:
        return read_table(path, hints)
    if layout.is_marked:
        return read_marked(path, hints)
    return replace(read_table(path, hints), questions=())
