"""Open a file, unpack it, decode its text, and hand it to the format that its content shows."""

import bz2
import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

import charset_normalizer

from pu_core.errors import InputError
from pu_core.plumbing.file_formats import ANY_FORMAT
from pu_core.tables import limits
from pu_core.tables.messages import ChoiceError, Note, listing, quote

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}

_OTHER_FILES = {
    rb"\$FL[23]@|.{0,200}SPSS PORT FILE": "in SPSS format",
    rb"<stata_dta>|[h-s][\x01\x02]\x01": "in Stata format",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "in SAS format",
    rb"RD[AX][23]\n|X\n\0\0\0": "in R format",
    rb"MATLAB \d\.\d MAT": "in MATLAB format",
    rb"ARROW1\0": "in Feather format",
    rb"(\xef\xbb\xbf|.*\n)?TY  ?- [A-Z]": "in RIS format",
    rb"\W*PMID- \d": "in PubMed format",
    rb"(\xef\xbb\xbf|.*\n)?@(?i:article|book|inproceedings|misc)\{": "in BibTeX format",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\x00{4}": "an image",
    rb"%PDF-": "a PDF document",
    rb"\s*<(?i:!doctype|html|\?xml|table|svg)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"': "JSON",
    rb"SQLite format": "a database",
    rb"\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar": "an archive",
}
_NAME_IT = (
    "Save the file as CSV UTF-8, or name its encoding, such as cp1250 (Central European), cp1251 "
    "(Cyrillic), cp1252 (Western), cp1253 (Greek), gbk (Chinese) or cp932 (Japanese)."
)
#: What the standard library raises for a damaged or encrypted archive.
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml", "xl/workbook.xml"}  # It is a ZIP too.
_NOT_DATA_FILE = r"(?i)/$|(^|/)(\.|__MACOSX|read.?me|licen[cs]e|index$)|\.(md|pdf|names|json)$"
# What another alphabet, or damaged UTF-8, looks like in Windows-1252.
_GARBLED = (
    r"[¡-ÿ]{3}|^[À-ÿ]{2}$|^[Â-ÇÌ-ÏÐ-ÒÞ]$|[ÃÂ][^\0-\x7f]|[a-z][ÈÌÊØ¯±³¹¿Ÿ][a-z]"
    r"|[¢-¨¬¯±¶¹¼¾Ÿ][a-zß-ÿ]{2}|[a-z]ì[a-z]|^È[a-z]{2}"
)


def reader_failed(library: str, error: BaseException) -> InputError:
    """The error for a file that a library cannot read, with no sign that the file is at fault."""
    return InputError(
        f"The {library} library could not read the file, which may well be sound: it says "
        f"{quote(error)}. Save the table again, as CSV."
    )


def read_bytes(path: Path) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.max_bytes.get() + 1)
    except OSError as error:
        name = quote(path.name or path)
        raise InputError(f"Cannot open {name}: {error.strerror}. Check the path.") from None


def unpack(data: bytes) -> bytes:
    """Unpack gzip, bzip2 or a ZIP of one table, up to the size limit. Other data passes through."""
    limits.check_bytes(len(data))
    try:
        data = _packed_file(data).read(limits.max_bytes.get() + 1)
    except NotImplementedError as error:  # Such as Deflate64, in large archives from Windows.
        raise reader_failed("zipfile", error) from error
    except DAMAGE:
        raise InputError(
            "The workbook or compressed file is damaged, cut short or locked with a password. "
            "Save or download it again."
        ) from None
    limits.check_bytes(len(data))
    return data


def _packed_file(data: bytes) -> IO[bytes] | io.BufferedIOBase:
    if re.match(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P)", data):
        return (bz2 if data.startswith(b"BZ") else gzip).open(io.BytesIO(data))
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK\x03\x04") else None
    if not archive or _WORKBOOK_PARTS & set(archive.namelist()):
        return io.BytesIO(data)
    names = [name for name in archive.namelist() if not re.search(_NOT_DATA_FILE, name)]
    if len(names) != 1:
        held = listing(names) or "no table"
        raise InputError(f"The ZIP archive holds {held}. Unpack it and use one table.")
    return archive.open(names[0])


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the text as UTF-8 without a byte-order mark, and the encoding it was in."""
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, data[:300], re.DOTALL):
            raise InputError(f"The file is {what}, not {ANY_FORMAT}. Save its table as CSV.")
    try:
        text, encoding = (data.decode(encoding), encoding) if encoding else _detect(data)
    except (LookupError, ValueError):
        tried = quote(encoding) if encoding else "UTF-8, UTF-16 or Windows-1252"
        raise ChoiceError(f"The file cannot be read as {tried}. {_NAME_IT}", "encoding") from None
    data = text.lstrip("\ufeff").encode()
    if (nul := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, nul) + 1
        raise ChoiceError(f"Line {line:,} holds binary data (a NUL byte). {_NAME_IT}", "encoding")
    if not data or data.isspace():
        raise InputError("The file is empty. Choose one with a row for each case.")
    return data, encoding


def _detect(data: bytes) -> tuple[str, str]:
    """Cells are not prose, so how odd the text looks must not count: take the first that fits."""
    fits = charset_normalizer.from_bytes(
        data, cp_isolation=list(ENCODINGS), threshold=100, preemptive_behaviour=False
    )
    first = min(fits, key=lambda match: list(ENCODINGS).index(match.encoding))
    return str(first), first.encoding


def check_windows_1252(text: bytes) -> Note:
    """Nearly any bytes are valid Windows-1252, so refuse a file whose words come out garbled."""
    found = re.findall(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*", text[:500_000])
    words = [word.decode(errors="ignore") for word in dict.fromkeys(found)]
    garbled = [word for word in words if re.search(_GARBLED, word)]
    if len(garbled) > len(words) / 10:
        fault = f"The file is not UTF-8, and in Windows-1252 it gives {quote(garbled[0])}."
        raise ChoiceError(f"{fault} {_NAME_IT}", "encoding")
    example = f", which gives {quote(words[0])}" if words else ""
    guess = f"The file is not UTF-8, and its encoding is a guess: Windows-1252{example}."
    return Note(f"{guess} If letters look wrong, choose another encoding.", "encoding")
