import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

rng = np.random.default_rng(0)
X = rng.normal(size=(200, 4000))
y = rng.integers(0, 2, 200)  # Random labels: an honest score is 0.5.

model = make_pipeline(SelectKBest(k=30), GaussianNB())
print(f"score on noise: {cross_val_score(model, X, y).mean():.2f}")
