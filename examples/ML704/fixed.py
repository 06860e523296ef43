from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)

pca = PCA(10, random_state=0)
X_train = pca.fit_transform(X_train)
X_test = pca.transform(X_test)
model = KNeighborsClassifier().fit(X_train, y_train)
print(f"accuracy: {model.score(X_test, y_test):.2f}")
