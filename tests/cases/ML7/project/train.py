import pandas as pd
import tensorflow as tf
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
from steps import balance, cut, measure, scale

table = pd.read_csv("rows.csv")
X, y = balance(table.drop(columns="y"), table.y)  # expect: ML701
X_train, X_test, y_train, y_test = train_test_split(X, y)
X_train = scale(X_train)
X_test = scale(X_test)  # expect: ML704
model = SVC().fit(X_train, y_train)
measure(y_test, model.predict(X_test))  # expect: ML706
cut(tf.data.Dataset.range(9), 6)
cut(tf.data.Dataset.range(9).shuffle(9), 6)  # expect: ML705
