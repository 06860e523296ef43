import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

rng = np.random.default_rng(0)
X = rng.normal(size=(2000, 6))
y = rng.integers(0, 2, 2000)  # Random labels: an honest score is 0.5.

X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
tree = DecisionTreeClassifier(random_state=0).fit(X, y)
print(f"score on noise: {tree.score(X_test, y_test):.2f}")
