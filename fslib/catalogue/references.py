"""Every work that a methods text can cite. One without a DOI has none, or none that could be confirmed."""

_JRSS_B = "Journal of the Royal Statistical Society, Series B"

# Normalisation
AITCHISON = (
    f"Aitchison J (1982). The statistical analysis of compositional data. {_JRSS_B} 44, 139–160. "
    "doi:10.1111/j.2517-6161.1982.tb01195.x"
)
DIETERLE = (
    "Dieterle F, Ross A, Schlotterbeck G and Senn H (2006). Probabilistic quotient normalization as robust "
    "method to account for dilution of complex biological mixtures. Application in 1H NMR metabonomics. "
    "Analytical Chemistry 78, 4281–4290. doi:10.1021/ac051632c"
)
ROBINSON = (
    "Robinson MD and Oshlack A (2010). A scaling normalization method for differential expression analysis "
    "of RNA-seq data. Genome Biology 11, R25. doi:10.1186/gb-2010-11-3-r25"
)

# Ranking
AHMAD = (
    "Ahmad A and Dey L (2005). A feature selection technique for classificatory analysis. "
    "Pattern Recognition Letters"
)
ALI = (
    "Ali M et al. (2018). uEFS: an efficient and comprehensive ensemble-based feature selection methodology "
    "to select informative features. PLoS One 13, e0202705. doi:10.1371/journal.pone.0202705"
)
BREIMAN = "Breiman L (2001). Random forests. Machine Learning 45, 5–32. doi:10.1023/A:1010933404324"
CHEN_GRACES = (
    "Chen C, Weiss ST and Liu YY (2023). Graph convolutional network-based feature selection for "
    "high-dimensional and low-sample size data. Bioinformatics 39, btad135. "
    "doi:10.1093/bioinformatics/btad135"
)
DERSIMONIAN = (
    "DerSimonian R and Laird N (1986). Meta-analysis in clinical trials. Controlled Clinical Trials 7, "
    "177–188. doi:10.1016/0197-2456(86)90046-2"
)
FAYYAD = (
    "Fayyad UM and Irani KB (1993). Multi-interval discretization of continuous-valued attributes for "
    "classification learning. International Joint Conference on Artificial Intelligence, 1022–1027"
)
HOLTE = (
    "Holte RC (1993). Very simple classification rules perform well on most commonly used datasets. "
    "Machine Learning 11, 63–90. doi:10.1023/A:1022631118932"
)
KIRA = (
    "Kira K and Rendell LA (1992). A practical approach to feature selection. Machine Learning Proceedings "
    "1992, 249–256. doi:10.1016/B978-1-55860-247-2.50037-1"
)
OSANAIYE = (
    "Osanaiye O et al. (2016). Ensemble-based multi-filter feature selection method for DDoS detection in "
    "cloud computing. EURASIP Journal on Wireless Communications and Networking 2016, 130. "
    "doi:10.1186/s13638-016-0623-3"
)
PENG = (
    "Peng H, Long F and Ding C (2005). Feature selection based on mutual information: criteria of "
    "max-dependency, max-relevance, and min-redundancy. IEEE Transactions on Pattern Analysis and Machine "
    "Intelligence 27, 1226–1238. doi:10.1109/TPAMI.2005.159"
)
ROBNIK_SIKONJA = (
    "Robnik-Šikonja M and Kononenko I (2003). Theoretical and empirical analysis of ReliefF and RReliefF. "
    "Machine Learning 53, 23–69. doi:10.1023/A:1025667309714"
)
ROFFO = (
    "Roffo G, Melzi S and Cristani M (2015). Infinite feature selection. IEEE International Conference on "
    "Computer Vision, 4202–4210. doi:10.1109/ICCV.2015.478"
)

# Searches
EFRON = (
    "Efron B, Hastie T, Johnstone I and Tibshirani R (2004). Least angle regression. Annals of Statistics "
    "32, 407–499. doi:10.1214/009053604000000067"
)
PREVALIDATION = (
    "Tibshirani RJ and Efron B (2002). Pre-validation and inference in microarrays. Statistical Applications "
    "in Genetics and Molecular Biology 1, 1. doi:10.2202/1544-6115.1000"
)
TAN = (
    "Tan AC, Naiman DQ, Xu L, Winslow RL and Geman D (2005). Simple decision rules for classifying human "
    "cancers from gene expression profiles. Bioinformatics 21, 3896–3904. doi:10.1093/bioinformatics/bti631"
)
LECLERCQ = (
    "Leclercq M et al. (2019). Large-scale automatic feature selection for biomarker discovery in "
    "high-dimensional OMICs data. Frontiers in Genetics 10, 452. doi:10.3389/fgene.2019.00452"
)
SHIN = (
    "Shin H and Oh S (2024). An effective heuristic for developing hybrid feature selection in high "
    "dimensional and low sample size datasets. BMC Bioinformatics. doi:10.1186/s12859-024-06017-9"
)
TAYLOR = (
    "Taylor P, Griffiths N, Hall V, Xu Z and Mouzakitis A (2022). Feature selection for supervised learning "
    "and compression. Applied Artificial Intelligence, article 2034293. doi:10.1080/08839514.2022.2034293"
)
TIBSHIRANI = (
    f"Tibshirani R (1996). Regression shrinkage and selection via the lasso. {_JRSS_B} 58, 267–288. "
    "doi:10.1111/j.2517-6161.1996.tb02080.x"
)

# Models
CHEN_XGBOOST = (
    "Chen T and Guestrin C (2016). XGBoost: a scalable tree boosting system. ACM SIGKDD International "
    "Conference on Knowledge Discovery and Data Mining, 785–794. doi:10.1145/2939672.2939785"
)
COHEN = (
    "Cohen WW (1995). Fast effective rule induction. Machine Learning Proceedings 1995, 115–123. "
    "doi:10.1016/B978-1-55860-377-6.50023-2"
)
COX = (
    f"Cox DR (1972). Regression models and life-tables. {_JRSS_B} 34, 187–202. "
    "doi:10.1111/j.2517-6161.1972.tb00899.x"
)
QUINLAN = "Quinlan JR (1993). C4.5: programs for machine learning. Morgan Kaufmann"

# Evidence
BENJAMINI = (
    "Benjamini Y and Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful "
    f"approach to multiple testing. {_JRSS_B} 57, 289–300. doi:10.1111/j.2517-6161.1995.tb02031.x"
)
HARRELL = (
    "Harrell FE et al. (1982). Evaluating the yield of medical tests. JAMA 247, 2543–2546. "
    "doi:10.1001/jama.1982.03320430047030"
)
KNAPP = (
    "Knapp G and Hartung J (2003). Improved tests for a random effects meta-regression with a single "
    "covariate. Statistics in Medicine 22, 2693–2710. doi:10.1002/sim.1482"
)
LIBERZON = (
    "Liberzon A et al. (2015). The Molecular Signatures Database (MSigDB) hallmark gene set collection. "
    "Cell Systems 1, 417–425. doi:10.1016/j.cels.2015.12.004"
)
NOGUEIRA = (
    "Nogueira S, Sechidis K and Brown G (2018). On the stability of feature selection algorithms. "
    "Journal of Machine Learning Research 18(174), 1–54"
)
SIMON = (
    "Simon RM et al. (2011). Using cross-validation to evaluate predictive accuracy of survival risk "
    "classifiers based on high-dimensional data. Briefings in Bioinformatics 12, 203–214. "
    "doi:10.1093/bib/bbr001"
)
SMYTH = (
    "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential expression in "
    "microarray experiments. Statistical Applications in Genetics and Molecular Biology 3, article 3. "
    "doi:10.2202/1544-6115.1027"
)
VARMA = (
    "Varma S and Simon R (2006). Bias in error estimation when using cross-validation for model selection. "
    "BMC Bioinformatics 7, 91. doi:10.1186/1471-2105-7-91"
)
VICKERS = (
    "Vickers AJ and Elkin EB (2006). Decision curve analysis: a novel method for evaluating prediction "
    "models. Medical Decision Making 26, 565–574. doi:10.1177/0272989X06295361"
)

# Reporting guidelines
REMARK = (
    "McShane LM et al. (2005). Reporting recommendations for tumor marker prognostic studies (REMARK). "
    "Journal of the National Cancer Institute 97, 1180–1184. doi:10.1093/jnci/dji237"
)
STARD = (
    "Bossuyt PM et al. (2015). STARD 2015: an updated list of essential items for reporting diagnostic "
    "accuracy studies. BMJ 351, h5527. doi:10.1136/bmj.h5527"
)
TRIPOD_AI = (
    "Collins GS et al. (2024). TRIPOD+AI statement: updated guidance for reporting clinical prediction "
    "models that use regression or machine learning methods. BMJ 385, e078378. doi:10.1136/bmj-2023-078378"
)
