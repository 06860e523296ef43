import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

rng = np.random.default_rng(0)
X = rng.normal(size=(4000, 8))
y = rng.random(4000) < 0.1  # Random labels: an honest score is 0.5.

X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
X_train, y_train = SMOTE(random_state=0).fit_resample(X_train, y_train)
tree = DecisionTreeClassifier(random_state=0).fit(X_train, y_train)
print(f"score on noise: {balanced_accuracy_score(y_test, tree.predict(X_test)):.2f}")
