"""What pandas and NumPy do with the rows of a table. A method or attribute starts with a dot."""

from mlint.facts.names import table

# Each gives the same values, row for row, in another type or shape.
CONVERSIONS = (
    table(
        """values copy astype reshape ravel flatten squeeze tolist to_list to_numpy to_frame toarray
        todense tocsr reset_index loc iloc cpu numpy detach float long int to""",
        ".",
    )
    | table("array asarray ravel reshape squeeze expand_dims float32", "numpy.")
    | table("DataFrame Series", "pandas.")
    | table("tensor as_tensor from_numpy Tensor FloatTensor", "torch.")
    | table("scipy.sparse.csr_matrix xgboost.DMatrix lightgbm.Dataset")
)
# Each gives the same rows, with some of their values or names changed.
ROW_KEEPERS = (
    CONVERSIONS
    | table("fillna replace rename assign set_index select_dtypes sort_index sort_values", ".")
    | table("dropna merge join", ".")
    | table("pandas.get_dummies pandas.merge numpy.nan_to_num")
    | table("TensorDataset DataLoader", "torch.utils.data.")
)
# Those of tf.data.
DATASET_KEEPERS = table(
    "tensorflow.data.Dataset.from_tensor_slices .batch .shuffle .prefetch .cache"
)
# Each gives some of the rows.
ROW_PICKERS = table("head tail query sample drop", ".")
# Each puts the tables of its first argument together.
CONCATENATIONS = (
    table("concatenate vstack hstack column_stack", "numpy.")
    | table("vstack hstack", "scipy.sparse.")
    | table("pandas.concat torch.cat")
)

ONE_HOTS = table("pandas.get_dummies sklearn.preprocessing.label_binarize")
ARGMAXES = table(".argmax numpy.argmax torch.argmax tensorflow.argmax")
ROUNDINGS = table(".round round numpy.round numpy.around numpy.rint torch.round")
