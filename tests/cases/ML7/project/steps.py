from imblearn.over_sampling import ADASYN
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import RobustScaler


def balance(X, y):
    return ADASYN().fit_resample(X, y)


def scale(X):
    return RobustScaler().fit_transform(X)


def measure(truth, output):
    print(average_precision_score(truth, output))


def cut(data, size):
    return data.take(size), data.skip(size)
