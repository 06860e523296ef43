from sklearn.metrics import roc_auc_score
from torch import sigmoid as squashed


def rounded(head, x, y):
    return roc_auc_score(y, squashed(head(x)).round())  # expect: ML706
