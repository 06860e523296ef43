"""What scikit-learn and its kin do with rows, by the last word of each name.

These libraries have moved their names between modules for years, and notebooks star-import them.
"""

from typing import Literal, NamedTuple

from mlint.facts.names import table

PACKAGES = table("sklearn imblearn xgboost lightgbm keras tensorflow torch numpy pandas scipy")

# Splits

SPLIT_FUNCTIONS = table("train_test_split random_split")
# A later fold tests on rows that an earlier one trained on.
REVISITING_SPLITTERS = table(
    """KFold StratifiedKFold RepeatedKFold RepeatedStratifiedKFold ShuffleSplit
    StratifiedShuffleSplit LeaveOneOut GroupKFold StratifiedGroupKFold GroupShuffleSplit
    LeaveOneGroupOut"""
)
SPLITTERS = REVISITING_SPLITTERS | table("TimeSeriesSplit")
# The copies of a row have its group, so they stay on one side.
GROUP_SPLITTERS = frozenset(name for name in SPLITTERS if "Group" in name)
CROSS_VALIDATIONS = table("cross_val_score cross_val_predict cross_validate")
SEARCHES = table("GridSearchCV RandomizedSearchCV HalvingGridSearchCV HalvingRandomSearchCV")
SEARCH_SCORES = table("best_score_ cv_results_")
SPLITTING = SPLIT_FUNCTIONS | SPLITTERS | CROSS_VALIDATIONS | SEARCHES | {"validation_split"}

# Resampling

OVERSAMPLERS = table(
    """RandomOverSampler SMOTE SMOTEN SMOTENC ADASYN BorderlineSMOTE KMeansSMOTE SVMSMOTE SMOTEENN
    SMOTETomek"""
)
RESAMPLING_METHODS = table("fit_resample fit_sample")  # the second until imbalanced-learn 0.8

# Transformers

SCALERS = table(
    "StandardScaler MinMaxScaler MaxAbsScaler RobustScaler QuantileTransformer PowerTransformer"
)
DECOMPOSITIONS = table(
    "PCA KernelPCA IncrementalPCA TruncatedSVD NMF FastICA FactorAnalysis LatentDirichletAllocation"
)
VECTORIZERS = table("CountVectorizer TfidfVectorizer TfidfTransformer")
# These learn only the set of categories, which two samples may well share.
ENCODERS = table("LabelEncoder OrdinalEncoder OneHotEncoder LabelBinarizer DictVectorizer")
SELECTORS = table(
    """SelectKBest SelectPercentile SelectFpr SelectFdr SelectFwe GenericUnivariateSelect
    SelectFromModel RFE RFECV SequentialFeatureSelector"""
)
CROSS_FITTERS = table("TargetEncoder")  # `fit_transform` encodes each row from the other rows.
SUPERVISED = SELECTORS | CROSS_FITTERS | table("LinearDiscriminantAnalysis")
# What each makes of a row depends on the rows that it was fitted on.
STATEFUL = SCALERS | DECOMPOSITIONS | VECTORIZERS | ENCODERS | SUPERVISED
SELECTED_COLUMNS = table("get_support support_ get_feature_names_out")
PIPELINES = table("Pipeline make_pipeline")
COMPOSITES = PIPELINES | table("ColumnTransformer make_column_transformer FeatureUnion make_union")

# Models

FITTING_METHODS = table("fit fit_transform")
SCORING_METHODS = table("score evaluate")
PREDICTING_METHODS = table(
    "predict predict_proba predict_log_proba decision_function predict_classes"
)
BOOSTER_TRAINERS = table("xgboost.train lightgbm.train")
# The keywords under which a fit is given rows to score itself on.
WATCHED_ROWS = table("validation_data eval_set evals valid_sets")
# From Keras, each goes on from its weights when it is fitted again.
NETWORKS = table("Sequential Model load_model")
WEIGHT_RESETS = table("set_weights load_weights")

TREES = table("DecisionTreeClassifier ExtraTreeClassifier")
# Without these, a tree's leaves are pure and its probabilities are 0 or 1.
PRUNING = table(
    """max_depth min_samples_split min_samples_leaf min_weight_fraction_leaf max_leaf_nodes
    min_impurity_decrease ccp_alpha"""
)
# `predict` gives labels.
CLASSIFIERS = TREES | table(
    """LogisticRegression LogisticRegressionCV RidgeClassifier RidgeClassifierCV SGDClassifier
    Perceptron PassiveAggressiveClassifier SVC NuSVC LinearSVC KNeighborsClassifier GaussianNB
    MultinomialNB BernoulliNB ComplementNB CategoricalNB RandomForestClassifier ExtraTreesClassifier
    GradientBoostingClassifier HistGradientBoostingClassifier AdaBoostClassifier BaggingClassifier
    VotingClassifier StackingClassifier MLPClassifier GaussianProcessClassifier
    LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis CalibratedClassifierCV
    OneVsRestClassifier BalancedRandomForestClassifier BalancedBaggingClassifier
    EasyEnsembleClassifier RUSBoostClassifier XGBClassifier XGBRFClassifier LGBMClassifier"""
)

# Metrics

# Each needs a score for every row, and takes it under one of these keywords.
RANKING_METRICS = table(
    "roc_auc_score roc_curve average_precision_score precision_recall_curve log_loss"
)
PREDICTION_KEYWORDS = ("y_pred", "y_score", "y_proba", "probas_pred")


class Asymmetry(NamedTuple):
    """What a metric gives when its arguments are swapped."""

    harm: str
    symmetric_averages: tuple[str, ...] = ()
    default_average: Literal["binary", ""] = ""


_EXCHANGED = "precision and recall change places"
_WRONG_VARIANCE = "the error is measured against the variance of the predictions"
ASYMMETRIC_METRICS = {
    "precision_score": Asymmetry("it gives the recall", ("micro",)),
    "recall_score": Asymmetry("it gives the precision", ("micro", "weighted")),
    "fbeta_score": Asymmetry(_EXCHANGED, ("micro",)),
    "f1_score": Asymmetry(
        "the classes are weighted by how often they are predicted",
        ("binary", "micro", "macro", "samples", "None"),
        "binary",
    ),
    "precision_recall_fscore_support": Asymmetry(_EXCHANGED, ("micro",)),
    "classification_report": Asymmetry(_EXCHANGED),
    "balanced_accuracy_score": Asymmetry("it averages precisions instead of recalls"),
    "r2_score": Asymmetry(_WRONG_VARIANCE),
    "explained_variance_score": Asymmetry(_WRONG_VARIANCE),
    "mean_absolute_percentage_error": Asymmetry("the errors are divided by the predictions"),
    **dict.fromkeys(RANKING_METRICS, Asymmetry("it scores the labels against the predictions")),
}
METRICS = frozenset(ASYMMETRIC_METRICS) | table(
    """accuracy_score confusion_matrix matthews_corrcoef cohen_kappa_score mean_squared_error
    root_mean_squared_error mean_absolute_error median_absolute_error mean_squared_log_error
    brier_score_loss"""
)

# tf.data

# Unless told `shuffle=False`, each draws a new order on every pass.
SHUFFLING_SOURCES = table(
    """list_files image_dataset_from_directory text_dataset_from_directory
    audio_dataset_from_directory"""
)
