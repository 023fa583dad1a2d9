"""Each program's other exports, in small made-up tables with the headings of its documentation."""

# Whatever the program, samples A and B have 1 and 2 of the first feature, and 3 and 4 of the second.
EXPORTS = {
    "MaxQuant, after R": """
        Protein.IDs|Gene.names|LFQ.intensity.A|LFQ.intensity.B|iBAQ.peptides|Reverse
        F1|ALB|1|2|9|
        REV__F9||7|7|9|+
        F2|APOE|3|4|9|""",
    "FragPipe, before version 16": """
        Protein Group|Protein|Protein ID|Gene Names|Protein Probability|Summarized Total Spectral Count\
|A Total Intensity|A Razor Intensity|B Total Intensity|B Razor Intensity
        1|sp_F1|F1|ALB|1|9|7|1|7|2
        2|contam_F9|F9||1|9|7|7|7|7
        3|sp_F2|F2|APOE|1|9|7|3|7|4""",
    "FragPipe, with TMT": """
        Index|NumberPSM|Gene|MaxPepProb|ReferenceIntensity|A|B
        F1|9|ALB|0.99|20.5|1|2
        F2|9|APOE|0.99|21.5|3|4""",
    "Spectronaut, pivoted": """
        PG.ProteinGroups|PG.Genes|[1] A.raw.PG.IBAQ|[2] B.raw.PG.IBAQ\
|[1] A.raw.PG.Quantity|[2] B.raw.PG.Quantity
        F1|ALB|7|7|1|2
        F2|APOE|7|7|3|4""",
    "Spectronaut, long": """
        R.Condition|R.FileName|PG.ProteinGroups|PG.Quantity|EG.PrecursorId|EG.IsDecoy
        x|A|F1|1|p1|False
        x|A|F1|1|p2|False
        x|A|F1|7|p9|True
        x|A|F2|3|p3|False
        y|B|F1|2|p1|False
        y|B|F2|4|p3|False""",
    "DIA-NN, version 2": r"""
        Protein.Group|Protein.Names|Genes|First.Protein.Description|N.Sequences|N.Proteotypic.Sequences|D:\A.d|D:\B.d
        F1|N1|ALB||9|8|1|2
        F2|N2|APOE||9|8|3|4""",
    "Olink, long": """
        SampleID|SampleType|PlateID|OlinkID|Assay|AssayType|Count|NPX
        A|SAMPLE|p1|OID1|F1|assay|70|1
        A|SAMPLE|p1|OID2|F2|assay|71|3
        A|SAMPLE|p1|OID9|Extension control 1|ext_ctrl|72|7
        B|SAMPLE|p1|OID1|F1|assay|73|2
        B|SAMPLE|p1|OID2|F2|assay|74|4
        PC|PLATE_CONTROL|p1|OID1|F1|assay|75|7""",
    "Olink, wide": """
        study|NPX Signature|||
        NPX data||||
        Panel|P|P|P|P
        Assay|F1|F2|Plate ID|QC Deviation from median
        Uniprot ID|Q1|Q2||Inc Ctrl
        OlinkID|OID00001|OID00002||
        ||||
        A|1|3|p1|0.1
        B|2|4|p1|0.2
        CONTROL_SAMPLE_AS 1|7|7|p1|0.1
        ||||
        LOD|0.5|0.5||
        Missing Data freq.|0%|0%||
        Normalization|IPC|IPC||""",
    "SomaScan, with a checksum": """
        !Checksum|0f
        ^HEADER
        !Version|1.2
        ^TABLE_BEGIN
        |||SeqId|F1|F2|F9
        |||Type|Protein|Protein|Spuriomer
        PlateId|SampleId|SampleType||||
        p1|A|Sample||1|3|7
        p1|9|Buffer||7|7|7
        p1|B|Sample||2|4|7""",
    "Luminex Bio-Plex, with analytes side by side": """
        File Name: plate.rbx||||
        |||F1|F2
        Type|Well|Description|Obs Conc|Obs Conc
        S1|A1||7|7
        X1|B1|A|*1|3
        X2|C1|B|2|4""",
    "Luminex xPONENT, in duplicate": """
        Program|xPONENT||MAGPIX
        Results
        DataType:|Median
        Location|Sample|F1|F2|Total Events
        1(1-A1)|A|70|70|99

        DataType:|Result
        Location|Sample|F1|F2|Total Events
        1(1-A1)|Standard1|7|7|99
        2(1-B1)|A|0.5|3|99
        3(1-C1)|A|1.5|3|99
        4(1-D1)|B|2|4|99
        """,
    "qPCR, from QuantStudio": """
        * Block Type = 96-Well Block
        [Sample Setup]
        Well|Sample Name|Target Name|Task
        1|A|F1|UNKNOWN
        [Results]
        Well|Omit|Sample Name|Target Name|Task|CT|Ct Mean
        1|false|A|F1|UNKNOWN|0.5|7
        2|false|A|F1|UNKNOWN|1.5|7
        3|true|A|F1|UNKNOWN|30|7
        4|false|A|F2|UNKNOWN|3|7
        5|false|B|F1|UNKNOWN|2|7
        6|false|B|F2|UNKNOWN|4|7
        7|false|B|F2|UNKNOWN|Undetermined|7
        8|false||F2|NTC|Undetermined|7

        Analysis Type|Singleplex""",
    "qPCR, from CFX": """
        |Well|Fluor|Target|Content|Sample|Cq|Cq Mean
        |A01|SYBR|F1|Unkn-01|A|1|7
        |A02|SYBR|F2|Unkn-02|A|3|7
        |A03|SYBR|F1|Unkn-03|B|2|7
        |A04|SYBR|F2|Unkn-04|B|4|7
        |A05|SYBR|F2|Std-01|S|7|7""",
    "NanoString nCounter, in one table": """
        Code Class|Name|Accession|A|B
        Positive|POS_A(128)|E1|7|7
        Endogenous|F1|NM_1|1|2
        Housekeeping|F2|NM_2|3|4""",
    "MS-DIAL, with the classes' means": """
        ||||Class|x|y|QC|NA|NA
        ||||File type|Sample|Sample|QC|NA|NA
        ||||Batch ID|1|1|1|Average|Stdev
        Alignment ID|Average Rt(min)|Average Mz|Metabolite name|MS/MS spectrum|A|B|pool|x|x
        0|1.5|90.5|F1||1|2|7|7|7
        1|2.5|91.5|F2||3|4|7|7|7""",
    "MZmine, in full": """
        id|mz|rt|area|datafile:A.mzML:height|datafile:A.mzML:area|datafile:B.mzML:height|datafile:B.mzML:area
        F1|90.5|1.5|7|7|1|7|2
        F2|91.5|2.5|7|7|3|7|4""",
    "Illumina expression array, from GenomeStudio": """
        PROBE_ID|SYMBOL|A.AVG_Signal|A.Detection Pval|B.AVG_Signal|B.Detection Pval
        F1|ALB|1|0.1|2|0.1
        F2|APOE|3|0.1|4|0.1""",
    "featureCounts, with an extra attribute": """
        # Program:featureCounts
        Geneid|Chr|Start|End|Strand|Length|gene_name|out/A.bam|out/B.bam
        F1|1|5|9|+|5|ALB|1|2
        F2|1|5|9|+|5|APOE|3|4""",
    "GEO, a family": """
        ^SERIES = GSE1
        !Series_title = made up
        ^PLATFORM = GPL1
        !platform_table_begin
        ID|Gene Symbol
        F2|APOE
        F1|ALB
        !platform_table_end
        ^SAMPLE = A
        !Sample_characteristics_ch1 = disease: yes
        !Sample_platform_id = GPL1
        !sample_table_begin
        ID_REF|ABS_CALL|VALUE
        F1|P|1
        F2|P|3
        !sample_table_end
        ^SAMPLE = B
        !Sample_characteristics_ch1 = disease: no
        !Sample_platform_id = GPL1
        !sample_table_begin
        ID_REF|VALUE
        F2|4
        F1|2
        !sample_table_end""",
}

# One sample's file, with a place for each of its two values.
SAMPLE_FILES = {
    "Salmon": "Name|Length|EffectiveLength|TPM|NumReads\nF1|9|8|7|{}\nF2|9|8|7|{}\n",
    "kallisto": "target_id|length|eff_length|est_counts|tpm\nF1|9|8|{}|7\nF2|9|8|{}|7\n",
    "RSEM": "gene_id|length|effective_length|expected_count|TPM|FPKM\nF1|9|8|{}|7|7\nF2|9|8|{}|7|7\n",
    "STAR": "N_unmapped|9|9|9\nN_noFeature|9|9|9\nF1|{}|7|7\nF2|{}|7|7\n",
    "STAR, from the GDC": "# gene-model: v36\ngene_id|gene_name|unstranded|stranded_first\nN_unmapped||9|9\n"
    "F1|ALB|{}|7\nF2|APOE|{}|7\n",
    "htseq-count": "F1|{}\nF2|{}\n__no_feature|9\n__ambiguous|9\n",
    "htseq-count, with a header": "gene|count\nF1|{}\nF2|{}\nno_feature|9\n",
    "featureCounts": "# Program\nGeneid|Chr|Start|End|Strand|Length|x.bam\n"
    "F1|1|5|9|+|5|{}\nF2|1|5|9|+|5|{}\n",
    "NanoString nCounter": "<Header>\n</Header>\n<Sample_Attributes>\nID,x\n</Sample_Attributes>\n"
    "<Code_Summary>\nCodeClass,Name,Accession,Count\n"
    "Endogenous,F1,N1,{}\nNegative,NEG_A,E,7\nEndogenous,F2,N2,{}\n</Code_Summary>\n",
}


def text_of(export, separator="\t"):
    lines = [line.strip(" ") for line in EXPORTS[export].lstrip("\n").split("\n")]
    return "\n".join(lines).replace("|", separator) + "\n"


def sample_file(program, first, second):
    return SAMPLE_FILES[program].format(first, second).replace("|", "\t")
