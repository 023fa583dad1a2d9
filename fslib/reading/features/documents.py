"""Documents to counts of terms, cleaned as in Ali et al. (2018)."""

import email
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from email.message import Message
from functools import cache

import numpy as np
from scipy.sparse import csc_array

from fslib.dataset.dataset import Dataset
from fslib.dataset.preparing.preparation import LEAST_DOCUMENTS
from fslib.errors import InputError
from fslib.findings import note
from fslib.reading.containers.files import decoded

_HTML = re.compile(r"</?(html|body|p|br|div|span|a|b|i|font|table|td|li|h\d|img)(\s[^<>]{0,2000})?/?>", re.I)
_ADDRESS = re.compile(r"(?:https?://|ftp://|www\.|mailto:)\S+|(?<![\w.+-])[\w.+-]+@[\w.-]+", re.I)
_MAIL_HEADERS = ("to", "subject", "date", "received", "message-id", "newsgroups")


def plain_text(document: str) -> str:
    """The document without e-mail headers, attachments, HTML and addresses, and with one spelling of each
    letter.
    """
    from bs4 import BeautifulSoup

    message = email.message_from_string(document.lstrip())
    is_mail = "from" in message and any(header in message for header in _MAIL_HEADERS)
    parts = _bodies(message) if is_mail else [document]
    parts = [
        BeautifulSoup(part, "html.parser").get_text(" ") if _HTML.search(part) else part for part in parts
    ]
    return _ADDRESS.sub(" ", unicodedata.normalize("NFKC", " ".join(parts)))


def _bodies(message: Message) -> list[str]:
    if message.get_content_disposition() == "attachment":
        return []
    content = message.get_payload()
    if isinstance(content, list):
        parts = [_bodies(part) for part in content if isinstance(part, Message)]
        if message.get_content_subtype() == "alternative":  # each part says the same
            return next((part for part in parts if "".join(part).strip()), [])
        return [text for part in parts for text in part]
    if message.get_content_maintype() not in ("text", "multipart"):
        return []
    packed = str(message["content-transfer-encoding"]).strip().lower() in ("base64", "quoted-printable")
    raw = message.get_payload(decode=True)
    return [decoded(raw) or "" if packed and isinstance(raw, bytes) else str(content)]


def with_terms(data: Dataset, documents: Sequence[str], column: str, *, new: bool) -> Dataset:
    """The data with a count of each stem as its features.

    Unless the documents are `new`, terms too rare for any fold go.
    """
    from sklearn.feature_extraction.text import CountVectorizer
    from snowballstemmer import stemmer

    stem = cache(stemmer("english").stemWord)
    words = CountVectorizer(stop_words="english", token_pattern=r"\b[^\W\d_]{3,40}\b").build_analyzer()
    counter = CountVectorizer(
        analyzer=lambda document: [term for term in map(stem, words(plain_text(document))) if len(term) > 2],
        min_df=1 if new else LEAST_DOCUMENTS,
        dtype=float,
    )
    try:
        counts = counter.fit_transform(documents)
    except ValueError as error:
        raise InputError(
            f'"{column}" holds no words that documents share, once common and short ones are dropped. '
            "Check that it is the column of documents."
        ) from error
    data = data.select(np.arange(0)).with_findings(note("documents", column=column))
    if empty := [data.samples[i] for i in np.flatnonzero(np.diff(counts.indptr) == 0)]:
        data = data.with_findings(note("empty_documents", samples=empty))
    terms = tuple(counter.get_feature_names_out())
    return replace(data, values=csc_array(counts), features=terms, annotation=None, layers=(), text=column)
