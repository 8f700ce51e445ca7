"""Open a file, unpack it and decode its text."""

import bz2
import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path

import charset_normalizer

from pu_core.errors import InputError
from pu_core.plumbing.file_formats import ANY_FORMAT
from pu_core.tables import limits
from pu_core.tables.messages import ChoiceError, Note, listing, quote

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}

_OTHER_FILES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\x00{4}": "an image",
    rb"%PDF-": "a PDF document",
    rb"\s*<(?i:!doctype|html|\?xml|table|svg)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"': "JSON",
    rb"SQLite format": "a database",
    rb"\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar": "an archive",
}
_OTHER_FORMATS = {
    rb"\$FL[23]@|.{0,200}SPSS PORT FILE": "SPSS",
    rb"<stata_dta>|[h-s][\x01\x02]\x01": "Stata",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "SAS",
    rb"RD[AX][23]\n|X\n\0\0\0": "R",
    rb"MATLAB \d\.\d MAT": "MATLAB",
    rb"ARROW1\0": "Feather",
    rb"(\xef\xbb\xbf|.*\n)?TY  ?- [A-Z]": "RIS",
    rb"\W*PMID- \d": "PubMed",
    rb"(\xef\xbb\xbf|.*\n)?@(?i:article|book|inproceedings|misc)\{": "BibTeX",
}
_NAME_IT = (
    "Save it as CSV UTF-8, or name its encoding, such as cp1250 (Central European), cp1251 "
    "(Cyrillic), cp1252 (Western), cp1253 (Greek), gbk (Chinese) or cp932 (Japanese)."
)
_EXPORT = "Open it in a program that reads that format, and save it as CSV."
#: What the standard library raises for a damaged or encrypted archive.
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError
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
        raise InputError(
            f"Cannot open {quote(path.name or path)}: {error.strerror}. Check the path."
        ) from None


def unpack(data: bytes) -> bytes:
    """Unpack gzip, bzip2 or a ZIP of one table, up to the size limit. Other data passes through."""
    limits.check_bytes(len(data))
    try:
        if re.match(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P)", data):
            with (bz2 if data.startswith(b"BZ") else gzip).open(io.BytesIO(data)) as file:
                data = file.read(limits.max_bytes.get() + 1)
        elif data.startswith(b"PK\x03\x04"):
            data = _only_table(data)
    except NotImplementedError as error:  # Such as Deflate64, in large archives from Windows.
        raise reader_failed("zipfile", error) from error
    except DAMAGE:
        raise InputError(
            "The workbook or compressed file is damaged, cut short or locked with a password. "
            "Save or download it again."
        ) from None
    limits.check_unpacked(len(data))
    return data


def _only_table(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if {"[Content_Types].xml", "content.xml", "xl/workbook.xml"} & {*archive.namelist()}:
            return data  # A workbook is a ZIP too.
        names = [name for name in archive.namelist() if not re.search(_NOT_DATA_FILE, name)]
        if len(names) != 1:
            raise InputError(
                f"The ZIP archive holds {listing(names) or 'no table'}. "
                "Unpack it and use one table."
            )
        with archive.open(names[0]) as file:
            return file.read(limits.max_bytes.get() + 1)


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the text as UTF-8 without a byte-order mark, and the encoding it was in."""
    for signature, what in _OTHER_FORMATS.items():
        if re.match(signature, data[:300], re.DOTALL):
            raise InputError(f"The file is in {what} format. {_EXPORT}")
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, data[:300], re.DOTALL):
            raise InputError(f"The file is {what}, not a table. Use {ANY_FORMAT}.")
    text, encoding = _decode(data, encoding)
    data = text.lstrip("\ufeff").encode()
    if (nul := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, nul) + 1
        raise ChoiceError(
            f"Line {line:,} holds binary data (a NUL byte), not text. "
            "Save the file as CSV UTF-8, or name its encoding.",
            "encoding",
        )
    if not data or data.isspace():
        raise InputError("The file is empty. Choose one with a row for each case.")
    return data, encoding


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    try:
        if encoding:
            return data.decode(encoding), encoding
        # Cells are not prose, so how odd the text looks must not count: take the first that fits.
        fits = charset_normalizer.from_bytes(
            data, cp_isolation=list(ENCODINGS), threshold=100, preemptive_behaviour=False
        )
        first = min(fits, key=lambda match: list(ENCODINGS).index(match.encoding))
        return str(first), first.encoding
    except LookupError:
        fault = f"There is no encoding called {quote(encoding)}. Try utf-8, utf-16 or cp1252."
    except UnicodeError:
        fault = f"The file is not valid {quote(encoding)} text. Choose another encoding."
    except ValueError:
        fault = f"The file is not text in UTF-8, UTF-16 or Windows-1252. {_NAME_IT}"
    raise ChoiceError(fault, "encoding")


def check_windows_1252(text: bytes) -> Note:
    """Nearly any bytes are valid Windows-1252, so refuse a file whose words come out garbled."""
    found = re.findall(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*", text[:500_000])
    words = [word.decode(errors="ignore") for word in dict.fromkeys(found)]
    garbled = [word for word in words if re.search(_GARBLED, word)]
    if len(garbled) > len(words) / 10:
        raise ChoiceError(
            f"The file is not UTF-8, and in Windows-1252 it gives {quote(garbled[0])}. {_NAME_IT}",
            "encoding",
        )
    example = f", which gives {quote(words[0])}" if words else ""
    return Note(
        f"The file is not UTF-8, and its encoding is a guess: Windows-1252{example}. "
        "If letters look wrong, choose another encoding.",
        "encoding",
    )
