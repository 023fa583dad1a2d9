"""The terms that the pages' help texts and the Learn page share."""

GLOSSARY = {
    "Alignment": (
        "Putting cohorts on one scale: each gene becomes standard deviations from its own cohort's mean. "
        "It uses no outcome, and assumes a similar mix of patients."
    ),
    "AUC": "The chance that a random case scores above a random control. 0.5 is a guess, and 1 is perfect.",
    "Batch": (
        "Samples that were processed together, or come from one site. Validation leaves each batch "
        "out in turn."
    ),
    "Censoring": (
        "A patient who had not had the event at their last visit is censored: known to have lasted that "
        "long, and no more. Survival needs each patient's status and length of follow-up."
    ),
    "Cohort": (
        "Patients who were collected and measured together. With several cohorts, each in turn tests a "
        "panel that was chosen on the others."
    ),
    "Covariate": (
        "A clinical variable, such as age, that is always in the model. The results say what the "
        "genes add to it."
    ),
    "Cutoff": "How many of the best-ranked genes go on to the search.",
    "Effect size": (
        "The difference between the classes in standard deviations (Cohen's d), Pearson's r for a "
        "numeric outcome, or the log hazard ratio for survival."
    ),
    "Estimate": (
        "The performance to expect in new samples, measured on samples that played no part in any choice. "
        "Report this."
    ),
    "FDR": (
        "False discovery rate: among the genes at least this significant, the share expected to be flukes."
    ),
    "Feature": "One measured column: a gene, protein, metabolite, sensor or word.",
    "Filter": "A quick score for each gene, which needs no model.",
    "Fold": (
        "One of the parts into which the samples are divided. Each is tested once, by a model trained "
        "on the others."
    ),
    "Group": (
        "Samples from one patient or animal. They stay together in every split, or the model would just "
        "recognise the patient."
    ),
    "LCM": "Shin and Oh's score for a panel: its AUC, traded against the logarithm of its size.",
    "Nested validation": (
        "Redoing the whole selection without some samples, testing on those, and repeating that "
        "for every fold."
    ),
    "Outcome": "What the panel is to predict: a class, such as tumour or normal, or a number.",
    "Panel": "The short list of genes, with the model that combines them.",
    "Permutation test": (
        "Rerunning everything on shuffled outcomes, to see how often chance alone does as well."
    ),
    "Positive class": "The class to detect. Sensitivity, precision and fold change refer to it.",
    "Prevalence": (
        "The share of people with the condition where the test would be used. PPV and NPV depend on it."
    ),
    "Search score": (
        "The score that the search maximised, on the samples that it searched. It is optimistic, even "
        "on pure noise."
    ),
    "Stability": (
        "How far the same genes are chosen when a fifth of the samples change: 1 is always, 0 is at "
        "random. Even shuffled outcomes give about 0.2."
    ),
    "Wrapper": "A search that judges a set of genes by training and testing a model on it.",
    "ω": "Omega: how heavily a feature's cost counts against it. 0 ignores cost.",
}
