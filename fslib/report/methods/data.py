"""The methods' sentences on the samples, the measurements and their preparation."""

from fslib.catalogue import references
from fslib.dataset.dataset import Cohorts, Dataset
from fslib.dataset.feature_kinds import layer_noun
from fslib.dataset.preparing.normalisation import describe_normalisation, method_of
from fslib.dataset.preparing.preparation import DETECTED_READS, IMPUTATIONS, TRANSFORMS, Preparation
from fslib.errors import counted, listed, spoken
from fslib.evaluation.wording import quoted
from fslib.reading.choices import StudyDesign
from fslib.report.methods.bibliography import Bibliography
from fslib.report.result import Result
from fslib.report.sentences.preparation import about_layer
from fslib.report.sentences.prose import samples_of

TERMS = (
    "The features were the Snowball stems of the words, without e-mail headers, attachments, HTML, "
    "addresses, English stop words and terms of under three letters."
)
COLLAPSED = (
    "Where several features measured one gene, the one with the highest mean was kept. This was done once, "
    "on all samples, without the outcome."
)
OUTLIERS = (
    "A value further from a feature's other training values than their whole range counted as the nearest "
    "of them."
)
_CITATIONS = {"pqn": references.DIETERLE, "tmm": references.ROBINSON, "clr": references.AITCHISON}
_ENCODED = {
    "one_hot": "Categories were coded by indicators.",
    "ordinal": "Categories were numbered in order, from 0.",
}


def samples_and_features(result: Result, bibliography: Bibliography) -> list[str]:
    data = result.data
    sentences = [
        f"The data comprised {counted(len(data.features), result.noun)} in {samples_of(data)}, and were "
        f"analysed with fslib {result.analysis.version} (random seed {result.recipe.seed}).",
        result.wording.outcome(result.model),
    ]
    if not (data.patients or data.ordered or data.text):
        sentences.append("Each sample was taken to be from a different patient.")
    if data.ordered:
        sentences.append("The samples formed a time series.")
    if data.cohorts:
        sentences += _pooling(data)
    sentences += _layers(data)
    for name, layer in data.each_layer():
        sentences += [about_layer(name, sentence) for sentence in _measurements(layer)]
    if result.origin:
        sentences += _left_out(result.origin.reading)
    return sentences


def preparation(result: Result, bibliography: Bibliography) -> list[str]:
    steps = result.recipe.preparation
    panel = result.model
    data = result.data
    sentences = []
    for name, layer in data.each_layer():
        own = steps.of(name)
        said = _one_table(own, bool(layer.limits), bibliography)
        if name:
            said = (said or ["Values were taken as measured."]) + _filters(
                own, result, layer_noun(name, layer)
            )
            said[0] = about_layer(name, said[0])
        sentences += said
    if not (sentences or (data.cohorts and (data.cohorts.prepared or data.cohorts.aligned))):
        sentences = [
            f"{'In development, values' if result.analysis.alignment else 'Values'} were taken as measured."
        ]
    if result.data.cohorts and result.data.cohorts.prepared:
        sentences = [*_within_cohorts(result.data.cohorts, bibliography), *sentences]
    if not data.layers:
        sentences += _filters(steps, result, result.noun)
    if data.missing or (data.covariates is not None and data.covariates.isna().any(axis=None)):
        fill = f"{IMPUTATIONS[steps.impute]} in training"
        if panel.encoder.categories:
            fill += ", or the commonest category"
        sentences.append(f"For the models, any missing value was replaced by {fill}.")
    if panel.encoder.usual is not None:
        sentences.append(OUTLIERS)
    if panel.encoder.categories or data.categories:
        sentences.append(_ENCODED[steps.encode])
    if steps.scale == "standard" and not panel.ratios:
        sentences.append("Inputs were standardised by their mean and standard deviation in training.")
    if panel.ratios:
        sentences.append(
            "Any normalisation, alignment or filling served only the baselines and the tests of single "
            "features. The ratios were of the measured values' logarithms, and a pair with a missing value "
            "counted as zero."
        )
    return sentences


def _one_table(preparation: Preparation, undetected: bool, bibliography: Bibliography) -> list[str]:
    citation = _cite_normalisation(preparation.normalise, bibliography)
    sentences = []
    if undetected:
        sentences.append(
            "Values below detection were set to half the feature's lowest measured value, and those above to "
            "a tenth more than its highest (for a highest value of 5 to 50, as of Ct, to 40 or one more than "
            "it), as learnt in each training set."
        )
    if preparation.normalise != "none":
        sentences.append(
            f"Samples were normalised by {describe_normalisation(preparation.normalise)}{citation}, with all "
            "that this learns taken from each training set alone."
        )
    if undetected and method_of(preparation.normalise) not in ("none", "reference"):
        sentences.append(
            "Any normalised value below the detection limit of a dilute sample (the 10th percentile) was "
            "raised to it."
        )
    if preparation.normalise != "clr" and preparation.transform != "none":
        sentences.append(f"Values were taken as {TRANSFORMS[preparation.transform]}.")
    return sentences


def _cite_normalisation(name: str, bibliography: Bibliography) -> str:
    return bibliography.cite(_CITATIONS.get(method_of(name), ""))


def _pooling(data: Dataset) -> list[str]:
    assert data.cohorts is not None
    sizes = listed((f'{scale.samples:,} from "{scale.name}"' for scale in data.cohorts.scales), 50)
    kinds = ("outcome_names", "event_codings", "shared_features", "alignment")
    notes = [
        finding.shared_message
        for finding in data.findings
        if finding.kind in kinds or (finding.kind == "time_unit" and not finding.warning)
    ]
    return [f"The samples came from {len(data.cohorts.scales)} cohorts: {sizes}.", *notes]


def _within_cohorts(pooled: Cohorts, bibliography: Bibliography) -> list[str]:
    normalisations = dict.fromkeys(scale.normalise for scale in pooled.scales)
    marks = "".join(_cite_normalisation(name, bibliography) for name in normalisations)
    sentences = [f"Each cohort was prepared once, as described, from its own measurements alone{marks}."]
    if any(scale.min_detected for scale in pooled.scales):
        sentences.append("Features that were seldom detected in every cohort were set aside.")
    return sentences


def _layers(data: Dataset) -> list[str]:
    if not data.layers:
        return []
    sizes = [
        f"{name} ({counted(len(part.features), layer_noun(name, part))})" for name, part in data.each_layer()
    ]
    sentences = [f"The layers were {listed(sizes, 12)}. We write a feature as layer:name."]
    lost = {name for one in data.findings if one.id == "unmatched_samples" for name in one.facts["samples"]}
    if lost:
        sentences.append(f"We left out {counted(len(lost), 'sample')} that lacked a layer.")
    return sentences


def _measurements(data: Dataset) -> list[str]:
    sentences = []
    if data.platform and data.quantity:
        sentences.append(f'The values were those of "{data.quantity}" in the {data.platform} file.')
    elif data.platform:
        sentences.append(f"The file was read as {data.platform} output.")
    if data.text:
        sentences.append(TERMS)
    if any(finding.kind == "collapsed" for finding in data.findings):
        sentences.append(COLLAPSED)
    return sentences


def _left_out(reading: StudyDesign) -> list[str]:
    """What the user chose while the file was read."""
    sentences = []
    if reading.merge_classes:
        merges = [f'"{old}" as "{new}"' for old, new in dict(reading.merge_classes).items()]
        sentences.append(f"Classes were renamed or merged: {listed(merges, 12)}.")
    if reading.missing_code is not None:
        sentences.append(f"The value {reading.missing_code:g} was read as missing.")
    left_out = []
    if reading.drop_samples:
        left_out.append(counted(len(reading.drop_samples), "named sample"))
    if reading.drop_classes:
        left_out.append(f"the samples of {quoted(reading.drop_classes)}")
    if reading.exclude:
        left_out.append(f"the measurements of {quoted(list(map(spoken, reading.exclude)))}")
    if left_out:
        sentences.append(f"Beforehand, we left out {listed(left_out)}.")
    return sentences


def _filters(steps: Preparation, result: Result, noun: str) -> list[str]:
    if result.recipe.own_panel:
        return []
    reasons = ["did not vary"]
    if result.model.text:
        reasons = ["occurred in only one document"]
    share = f"in under {100 * steps.min_detected:g}% of the samples"
    if steps.min_detected and steps.transform == "log_cpm":
        reasons.append(f"reached {DETECTED_READS} reads {share}")
    elif steps.min_detected:
        reasons.append(f"were other than zero {share}")
    if steps.max_missing < 1:
        reasons.append(f"were missing in over {100 * steps.max_missing:g}% of the samples")
    return [f"We set aside any {noun}s that {', or that '.join(reasons)}."]
