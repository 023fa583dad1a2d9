"""What kind of file this is, and its text."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import charset_normalizer
import numpy as np

from fslib.dataset.limits import MAX_LINE_BYTES, MAX_LINES, MAX_VALUES, check_shape, check_size
from fslib.errors import InputError, listed
from fslib.findings import Finding, note

ADDED_BY_SYSTEMS = re.compile(r"(^|/)(__MACOSX/|\.[^/.]|Thumbs\.db$|desktop\.ini$)")

_SIGNATURES = {b"PAR1": "parquet", b"\x89HDF": "h5ad", b"\xd0\xcf\x11\xe0": "excel"}
_NOT_TABLES = {
    rb"%PDF": "a PDF document",
    rb"\{\\rtf": "a formatted text document",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "an image",
    rb"RD[XA]\d|X\n\0\0": "an R data file",
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code when opened",
    rb"BZh\d|\xfd7zXZ|7z\xbc\xaf|Rar!|\x1f\x8b|(?s:.{257})ustar": "an archive that must be unpacked first",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML, perhaps from a failed download",
    rb'\s*(\[\s*)?\{\s*"': "JSON",
    rb"version https://git-lfs": "a Git LFS pointer to the data",
    rb"%%MatrixMarket": "a Matrix Market file, which has no names",
}
_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_CHUNK = 2**22
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]
_SAVE_AS = "Save the table as CSV or as an Excel workbook."
_COPY_OUT = "If it holds a table, paste that into a spreadsheet, and save it as CSV or as an Excel workbook."
_OFFICE_DOCUMENTS = {"word/document.xml": "a Word document", "ppt/presentation.xml": "a PowerPoint file"}
_HIGH_BYTES = bytes(range(128, 256))


@dataclass(frozen=True)
class Text:
    name: str
    stream: IO[str]
    size: int
    lines: int  # at most this many
    ending: bytes  # the last few, undecoded
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class _Survey:
    """What one pass over a file's bytes shows."""

    first_chunk: bytes
    evidence: bytes  # the first bytes that can show the encoding
    size: int
    lines: int
    ending: bytes


def kind_of(path: Path) -> str:
    """The file's kind: ``excel``, ``parquet``, ``h5ad``, ``folders`` or ``text``, by content, since names
    mislead.
    """
    with _explained(path), path.open("rb") as file:
        start = file.read(4)
        if start == b"\xd0\xcf\x11\xe0" and _is_old_word_file(file.read(_CHUNK)):
            raise InputError(f"{path.name} is not a table but a Word document. {_COPY_OUT}")
        if start == b"PK\3\4":
            with zipfile.ZipFile(file) as archive:
                _refuse_office_documents(path.name, archive)
                if any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist()):
                    return "excel"
                if _holds_documents([member.filename.lower() for member in members_of(archive)]):
                    return "folders"
    return _SIGNATURES.get(start, "text")


def _refuse_office_documents(name: str, archive: zipfile.ZipFile) -> None:
    for member, kind in _OFFICE_DOCUMENTS.items():
        if member in archive.namelist():
            raise InputError(f"{name} is not a table but {kind}. {_COPY_OUT}")


def _is_old_word_file(start: bytes) -> bool:
    """Word and Excel once shared a container, whose directory names the streams within."""
    return "WordDocument".encode("utf_16_le") in start and "Workbook".encode("utf_16_le") not in start


def decompressed(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        start = file.read(6)
    opener = next((opener for mark, opener in _COMPRESSIONS.items() if start.startswith(mark)), open)
    return opener(path, "rb")


def first_bytes(path: Path, count: int) -> bytes:
    """The start of a file's content, or nothing if it is unreadable. The reader of text then says why."""
    try:
        with decompressed(path) as file:
            return file.read(count)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        return b""


def empty_file(name: str) -> InputError:
    return InputError(f"{name} is empty. Choose a file with a table of samples and features.")


def members_of(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The archive's files, less those that macOS and Windows add."""
    return [m for m in archive.infolist() if not m.is_dir() and not ADDED_BY_SYSTEMS.search(m.filename)]


def _holds_documents(names: list[str]) -> bool:
    if any(name.endswith((".csv", ".tsv", ".xlsx", ".gz", ".mtx", ".xml", ".rels")) for name in names):
        return False
    folders = {name.rpartition("/")[0] for name in names}
    return len(folders) > 1 or (len(names) > 1 and all(n.endswith((".txt", ".eml", ".html")) for n in names))


def decoded(raw: bytes) -> str | None:
    """The bytes as text, or None if they are not text."""
    match = _best_fit(raw)
    if match is None or "\0" in str(match):
        return None
    return str(match)


def _best_fit(raw: bytes) -> charset_normalizer.CharsetMatch | None:
    """Unicode if it fits, and otherwise what the library finds least garbled.

    The library's own favourite is the one most like prose, and ordinary tables of numbers fail by it: it
    takes a UTF-8 file with the one heading IL-1β for Windows-1252, and garbles µg if given every encoding.
    """
    fits = charset_normalizer.from_bytes(raw, threshold=math.inf, cp_isolation=_ENCODINGS)
    return min(
        fits,
        key=lambda fit: (not fit.encoding.startswith("utf"), fit.chaos, _ENCODINGS.index(fit.encoding)),
        default=None,
    )


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[Text]:
    """A text file, unpacked and decoded as it is read. Its size is checked before anything is parsed."""
    with _explained(path, encoding):
        check_size(path.name, path.stat().st_size)
        survey = _survey(path)
        codec, findings = (encoding, ()) if encoding else _detected(path.name, survey.evidence)
        if codecs.lookup(codec).name == "utf-8":
            codec = "utf-8-sig"  # which also reads a file without the mark that Excel puts first
        binary = io.BytesIO(survey.first_chunk) if survey.size == len(survey.first_chunk) else _open(path)
        with io.TextIOWrapper(binary, codec) as stream:
            yield Text(path.name, stream, survey.size, survey.lines, survey.ending, findings)


def _detected(name: str, evidence: bytes) -> tuple[str, tuple[Finding, ...]]:
    """The encoding of these bytes, with a note if it is only a guess."""
    match = _best_fit(evidence)
    if match is None or "\0" in str(match)[:10_000]:
        raise InputError(
            f"{name} is a binary file, or text in an unusual encoding. {_SAVE_AS} "
            "If you know its encoding, state it (--encoding)."
        )
    codec = codecs.lookup(match.encoding).name
    if codec.startswith("utf"):
        return codec, ()
    example = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", evidence.decode(codec, "replace"))
    assert example is not None
    return codec, (note("encoding", file=name, encoding=codec, example=example[0]),)


@contextmanager
def read_by_library(path: Path, kind: str) -> Iterator[None]:
    """Libraries fail on damaged files with every sort of exception, Rust panics among them."""
    try:
        yield
    except (InputError, GeneratorExit, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:
        raise InputError(
            f"{path.name} looks like {kind}, but is damaged, cut short or locked ({error}). "
            "Download or save it again."
        ) from error


def _survey(path: Path) -> _Survey:
    """Stops as soon as the file is seen to be past a limit."""
    with _open(path) as file:
        first_chunk = file.read(_CHUNK)
        _refuse_other_kinds(path.name, first_chunk)
        newline = b"\r" if b"\r" in first_chunk and b"\n" not in first_chunk else b"\n"
        cells_per_byte = _cells_per_byte(first_chunk[-50_000:])
        stored_size = path.stat().st_size
        evidence = b""
        ending = b""
        size = 0
        lines = 1
        unbroken_bytes = 0
        chunk = first_chunk
        while chunk:
            size += len(chunk)
            ending = ending[-1000:] + chunk[-1000:]
            breaks = int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord(newline)))
            lines += breaks
            unbroken_bytes += len(chunk)
            if breaks:
                unbroken_bytes = 0
            _check_limits(path.name, size, lines, unbroken_bytes, max(size, stored_size) * cells_per_byte)
            if not evidence and not chunk.isascii():  # a full chunk may end in mid-character
                evidence = chunk.rstrip(_HIGH_BYTES) if len(chunk) == _CHUNK else chunk
            chunk = file.read(_CHUNK)
    return _Survey(first_chunk, evidence or first_chunk[:10_000], size, lines, ending)


def _cells_per_byte(glance: bytes) -> float:
    return (glance.count(b"\t") or glance.count(b";") or glance.count(b",")) / len(glance)


def _check_limits(name: str, size: int, lines: int, unbroken_bytes: int, estimated_cells: float) -> None:
    check_size(name, size)
    if lines > MAX_LINES:
        check_shape(name, lines, 1)
    if unbroken_bytes >= MAX_LINE_BYTES:
        raise InputError(f"{name} is too large: line {lines:,} is over 64 MB long. {_SAVE_AS}")
    if estimated_cells > 2 * MAX_VALUES:  # a wide margin, since it is an estimate
        raise InputError(
            f"{name} is too large: it holds more than the limit of {MAX_VALUES:,} values. "
            "Keep fewer features or samples."
        )


def _refuse_other_kinds(name: str, start: bytes) -> None:
    if not start:
        raise empty_file(name)
    for signature, kind in _NOT_TABLES.items():
        if re.match(signature, start[:1000]):
            raise InputError(f"{name} is not a table but {kind}. {_SAVE_AS}")


def _open(path: Path) -> Any:
    with path.open("rb") as file:
        start = file.read(4)
    if start.startswith(b"\x1f\x8b"):
        return gzip.open(path)
    if start != b"PK\3\4":
        return path.open("rb")
    with zipfile.ZipFile(path) as archive:
        members = members_of(archive)
        if len(members) != 1 or members[0].flag_bits & 1:
            raise InputError(
                f"{path.name} is an archive of {listed(m.filename for m in members) or 'nothing'}. "
                "Unpack it and choose the table."
            )
        check_size(path.name, members[0].file_size)
        return archive.open(members[0])


@contextmanager
def _explained(path: Path, encoding: str | None = None) -> Iterator[None]:
    if re.search("[\ud800-\udfff]", path.name):  # how Python holds a byte that is no text
        shown = path.name.encode(errors="replace").decode()
        raise InputError(f"The name of {shown} is in another encoding than this computer's. Rename the file.")
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(
            f"{path.name} is a compressed file that is damaged or cut short. Download or save it again."
        ) from error
    except UnicodeError as error:
        if encoding:
            raise InputError(
                f'{path.name} is not text in the encoding "{encoding}". State another, or none.'
            ) from error
        raise InputError(f"{path.name} mixes text encodings or is damaged. Save it as CSV UTF-8.") from error
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}. Check the file's name and place.") from error
