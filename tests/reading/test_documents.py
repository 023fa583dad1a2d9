import json
import zipfile
from email.message import EmailMessage

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

import fslib
from fslib.dataset.preparing.preparation import transformed
from fslib.reading.features.documents import with_terms
from fslib.selection.fit import fit
from fslib.selection.recipe import make_recipe
from fslib.study.saving.datasets import load_dataset, save_dataset

FILLER = [
    a + b + "x" for a in ("bal", "cor", "dun", "fim", "gop", "hur") for b in ("ka", "lo", "mu", "ni", "po")
]


def notes(n=40, seed=0):
    """The sick cough, and the others run."""
    rng, sick = np.random.default_rng(seed), np.arange(n) % 2
    texts = [" ".join([*rng.choice(FILLER, 12), "coughing" if s else "runs"]) for s in sick]
    ids = [f"N{seed}x{i:02}" for i in range(n)]
    return pd.DataFrame({"id": ids, "note": texts, "class": np.where(sick, "sick", "well")})


def blank(samples):
    return fslib.Dataset.from_arrays([[0]] * samples, ["a"] * samples)


def terms(document):
    data = with_terms(blank(1), [document], "text", new=True)
    return dict(zip(data.features, data.values.toarray()[0], strict=True))


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_document_is_cleaned_tokenised_and_stemmed():
    page = (
        "<html><style>td {color: red}</style><p>The <b>runners</b> were running &amp; ran to an ox.</p>"
        "See https://example.org/secret or write to nobody@example.org, 42 times. Runs! Eyes</html>"
    )
    assert terms(page) == {"runner": 1, "run": 2, "ran": 1, "write": 1, "time": 1, "eye": 1}


def test_a_word_is_one_term_however_its_letters_are_encoded():
    assert terms("caf\u00e9 cafe\u0301 \ufb01broid fibroid") == {"café": 2, "fibroid": 2}


@pytest.mark.parametrize("packing", ["base64", "quoted-printable", "8bit"])
def test_an_email_gives_its_body_once_without_headers_or_attachments(packing):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "sender@example.org", "heading"
    mail.set_content("café tomorrow", cte=packing)
    mail.add_alternative("<p>café tomorrow</p>", subtype="html")
    mail.add_attachment("attached words", filename="a.txt")
    mail.add_attachment(b"binary words", maintype="image", subtype="png")
    assert terms(mail.as_bytes().decode()) == {"café": 1, "tomorrow": 1}


def test_a_note_that_only_looks_like_headers_or_tags_keeps_its_words():
    assert set(terms("Subject: fever\nDate: monday\n\nsodium <low and pulse >high")) >= {
        "fever",
        "low",
        "puls",
    }


def test_the_weights_are_scikit_learns(saved):
    data = fslib.read_dataset(saved(notes()))
    theirs = TfidfTransformer(sublinear_tf=True).fit_transform(data.values)
    np.testing.assert_allclose(transformed(data, "tf_idf").values.toarray(), theirs.toarray())


def test_the_vocabulary_and_weights_come_from_the_training_documents_alone(saved):
    table = notes()
    table.loc[30:, "note"] += " leak leak coughing"
    whole, alone = (fslib.read_dataset(saved(part)).in_order() for part in (table, table[:30]))
    train = whole.take(np.arange(30))
    panels = [fit(make_recipe(data), data).panel for data in (train, alone)]
    assert "leak" in train.features
    assert "leak" not in panels[0].weights
    assert panels[0].weights == panels[1].weights
    assert panels[0].weights["cough"] == pytest.approx(np.log(31 / 16) + 1)
    np.testing.assert_allclose(*(panel.predict(whole) for panel in panels))


def test_sparse_counts_score_as_dense_ones_do(saved):
    data = fslib.read_dataset(saved(notes()))
    dense, measures = fslib.Dataset.from_arrays(data.values.toarray(), data.y), ["info_gain", "one_r", "mrmr"]
    np.testing.assert_allclose(fslib.score_features(data, measures), fslib.score_features(dense, measures))


def test_a_zip_of_folders_reads_like_the_table(saved, tmp_path):
    table, encodings = notes(), ["utf-8", "utf-16", "cp1252"]
    table["note"] += " naïve"
    files = {
        f"corpus/{kind}/{name}.txt": note.encode(encodings[i % 3])
        for i, (name, note, kind) in enumerate(table.to_numpy())
    }
    files |= {"corpus/.DS_Store": b"\0\0", "__MACOSX/corpus/._a": b"\0"}
    folders, column = fslib.read_dataset(zipped(tmp_path / "a.zip", files)), fslib.read_dataset(saved(table))
    assert (folders.features, folders.class_counts) == (column.features, {"sick": 20, "well": 20})
    assert "naïv" in folders.features
    assert (folders.values != column.values).nnz == 0


def test_a_zip_with_a_binary_document_names_it(tmp_path):
    path = zipped(tmp_path / "a.zip", {"a/1.txt": "some words", "b/2.pdf": b"%PDF\0\x81\x90"})
    with pytest.raises(fslib.InputError, match=r"b/2\.pdf is not plain text"):
        fslib.read_dataset(path)


def test_a_column_without_words_is_refused(saved):
    with pytest.raises(fslib.InputError, match='"id" holds no words'):
        fslib.read_dataset(saved(notes()), text="id")


def test_saved_counts_open_the_same(saved, tmp_path):
    save_dataset(tmp_path, data := fslib.read_dataset(saved(notes())))
    assert load_dataset(tmp_path, data.digest).digest == data.digest


@pytest.mark.parametrize("method", ["auto", "uefs", "biodiscml", "compression", "gpf-hts"])
@pytest.mark.slow
def test_documents_run_from_selection_to_the_prediction_of_one(cli, saved, tmp_path, method):
    table, quick = notes().assign(age=np.arange(40) % 7), ["--repeats=1", "--folds=2", "--max-features=2"]
    cli("select", saved(table), "--text=note", "--method", method, *quick, "--out", run := tmp_path / "run")
    assert {"cough", "run"} & set(json.loads((run / "result.json").read_text())["panel"])
    new = pd.DataFrame({"id": ["new"], "note": ["He coughed at the zebra and the balkax and the corlox"]})
    cli("predict", run, saved(new, "new.csv"), "--out", tmp_path)
    assert pd.read_csv(tmp_path / "predictions.csv")["prediction"].tolist() == ["sick"]


def test_the_emails_rank_the_words_of_spam_first(shared, cli, tmp_path):
    cli("rank", shared / "data/text/spamassassin_800.csv.gz", "--text=text", "--out", tmp_path)
    ranked = pd.read_csv(tmp_path / "ranking.csv", keep_default_na=False)["feature"]
    assert {"remov", "click"} <= set(ranked[:15])
    assert ranked.str.len().min() == 3


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("columns", [["id", "note", "class"], ["note", "class"], ["class", "note"]])
@pytest.mark.parametrize("lines", [0, 7, 60])
def test_notes_of_many_lines_are_read_in_any_column_and_never_name_the_samples(
    write, separator, columns, lines
):
    table = notes(12)
    table["note"] += '\nSeen today;\tsaid "well, mostly" and left' * lines
    expected = with_terms(blank(12), list(table["note"]), "note", new=False)
    data = fslib.read_dataset(write(table[columns].to_csv(sep=separator, index=False)))
    assert (data.features, data.class_counts) == (expected.features, {"sick": 6, "well": 6})
    assert (data.values != expected.values).nnz == 0
    assert max(map(len, data.samples)) < 10


def test_copies_of_a_document_stay_on_one_side_of_every_split(saved):
    rng = np.random.default_rng(0)
    terms = ["".join(letters) for letters in rng.choice(list("bdgkmpt"), (200, 6))]
    texts = [" ".join(rng.choice(terms, 30)) for _ in range(20)]
    notes = [*texts, *(text.upper() for text in texts), *["no change since the last visit"] * 4]
    data = fslib.read_dataset(saved(pd.DataFrame({"note": notes, "class": ["a", "b"] * 22})))
    assert data.groups[:20] == data.groups[20:40]
    assert len(set(data.groups)) == 24
