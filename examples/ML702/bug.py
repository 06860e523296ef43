import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB

rng = np.random.default_rng(0)
X = rng.normal(size=(200, 4000))
y = rng.integers(0, 2, 200)  # Random labels: an honest score is 0.5.

best = SelectKBest(k=30).fit_transform(X, y)
print(f"score on noise: {cross_val_score(GaussianNB(), best, y).mean():.2f}")
