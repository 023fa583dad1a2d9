"""GEO's SOFT files: a platform's table of probes, or a series' family of platforms and samples."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from fslib.dataset import vocabulary as words
from fslib.dataset.limits import check_shape
from fslib.errors import InputError, listed
from fslib.findings import note, warning
from fslib.reading.adapters.adapter import Extract
from fslib.reading.adapters.sample_files import JoinedSamples, text_columns
from fslib.reading.formats import geo
from fslib.reading.grid.numerals import parse_numbers
from fslib.reading.table import Column

_MOST_PLATFORM_COLUMNS = 10  # from a wider table, only the columns that are known annotation are kept


@dataclass
class _Entity:
    """A platform, a sample or the series."""

    kind: str
    accession: str
    attributes: list[tuple[str, str]] = field(default_factory=list)
    table: list[str] = field(default_factory=list)  # its lines, the header first

    @property
    def described(self) -> geo.Attributes:
        others = [(label, cell) for label, cell in self.attributes if label != "geo_accession"]
        return [("geo_accession", self.accession), *others]

    @property
    def platform(self) -> str:
        return dict(self.attributes).get("platform_id", "")


def is_soft(head: list[str]) -> bool:
    """A curated DataSet is left to the general reader, since its table is an ordinary one."""
    opens = [line.split("=")[0].strip().upper() for line in head[:2000] if line.startswith("^")]
    return bool({"^PLATFORM", "^SERIES", "^SAMPLE"}.intersection(opens)) and "^DATASET" not in opens


def soft_platform(file: str, lines: Iterable[str]) -> dict[str, Column]:
    """The columns of the first platform's table, however long the preamble before it."""
    for entity in _entities(file, lines):
        if entity.kind == "PLATFORM" and len(entity.table) > 1:
            return _platform_columns(file, entity.table)
    raise InputError(f"{file} has no table of probes. Download the platform's full SOFT file from GEO.")


def soft_samples(file: str, lines: Iterable[str]) -> list[geo.Attributes]:
    """What the file says of each sample."""
    return [entity.described for entity in _entities(file, lines) if entity.kind == "SAMPLE"]


def read_family(file: str, lines: Iterable[str], wanted: str | None) -> Extract:
    """The samples of one platform, by default the one that has the most, with its probes' annotation."""
    probes: dict[str, dict[str, Column]] = {}
    samples: dict[str, list[_Entity]] = {}
    values: dict[str, JoinedSamples] = {}
    for entity in _entities(file, lines):
        if entity.kind == "PLATFORM" and len(entity.table) > 1:
            probes[entity.accession] = _platform_columns(file, entity.table)
        if entity.kind == "SAMPLE" and len(entity.table) > 1:
            _add_sample(file, entity, values.setdefault(entity.platform, JoinedSamples(file)))
            samples.setdefault(entity.platform, []).append(replace(entity, table=[]))
    if not samples:
        raise InputError(
            f"{file} has no measurements. If it describes a platform, give it as the annotation. If it "
            "describes a sequencing study, download the counts from the series' supplementary files, open "
            "those, and give this file as the sample sheet."
        )
    sizes = Counter({platform: len(found) for platform, found in samples.items()})
    platform = wanted or sizes.most_common(1)[0][0]
    if platform not in samples:
        raise InputError(
            f'{file} has no samples on the platform "{platform}". Choose from: {listed(samples)}.'
        )
    grid = values[platform].grid()
    others = {name: size for name, size in sizes.items() if name != platform}
    findings = [warning("platform.other_platforms", read=platform, others=others)] if others else []
    clinical = geo.characteristics([sample.described for sample in samples[platform]])
    del clinical["geo_accession"]
    return Extract(
        grid,
        [sample.accession for sample in samples[platform]],
        source=note("platform.soft"),
        annotation=_for_features(probes.get(platform, {}), grid.header),
        clinical=clinical,
        sheet=platform if len(samples) > 1 else None,
        sheets=tuple(samples),
        findings=tuple(findings),
    )


def _entities(file: str, lines: Iterable[str]) -> Iterator[_Entity]:
    entity = _Entity("", "")
    remaining = iter(lines)
    for line in remaining:
        label, _, value = (part.strip() for part in line.partition("="))
        if label.startswith("^"):
            yield entity
            entity = _Entity(label[1:].upper(), value)
        elif label.lower().endswith("_table_begin"):
            entity.table = _table(file, remaining)
        elif label.lower().startswith("!sample_"):
            entity.attributes.append((label[len("!sample_") :], value))
    yield entity


def _table(file: str, lines: Iterator[str]) -> list[str]:
    table: list[str] = []
    for line in lines:
        if line.startswith("!") and line.strip().lower().endswith("_table_end"):
            check_shape(file, len(table), 1)
            return table
        table.append(line)
    raise InputError(f"{file} is cut short in the middle of a table. Download it again.")


def _add_sample(file: str, sample: _Entity, joined: JoinedSamples) -> None:
    columns = text_columns(f"The table of {sample.accession} in {file}", "".join(sample.table), "\t")
    by_heading = {column[0].as_py().strip().upper(): column[1:] for column in columns}
    if "ID_REF" not in by_heading or "VALUE" not in by_heading:
        raise InputError(
            f"In {file}, {sample.accession} lacks the columns ID_REF and VALUE. Download it again."
        )
    joined.add(by_heading["ID_REF"], parse_numbers(by_heading["VALUE"]))


def _platform_columns(file: str, table: list[str]) -> dict[str, Column]:
    header = table[0].rstrip("\n").split("\t")
    check_shape(file, len(table), len(header))
    wanted = words.matches(header, words.ANNOTATION) | (len(header) <= _MOST_PLATFORM_COLUMNS)
    wanted[0] = True
    columns: dict[int, list[str]] = {j: [] for j in range(len(header)) if wanted[j]}
    for line in table[1:]:
        cells = line.rstrip("\n").split("\t")
        for j, column in columns.items():
            column.append(cells[j].strip() if j < len(cells) else "")
    return {header[j]: column for j, column in columns.items()}


def _for_features(probes: dict[str, Column], features: list[str]) -> dict[str, Column]:
    if not probes:
        return {}
    key, *others = probes
    rows = {name: i for i, name in enumerate(probes[key])}
    places = [rows.get(feature) for feature in features]
    return {name: ["" if i is None else probes[name][i] for i in places] for name in others}
