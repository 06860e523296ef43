import tensorflow as tf

rows = tf.data.Dataset.range(500).shuffle(500, seed=0, reshuffle_each_iteration=False)
train, test = rows.take(400), rows.skip(400)

trained_on = {row for epoch in range(10) for row in train.as_numpy_iterator()}
leaked = trained_on.intersection(test.as_numpy_iterator())
print(f"test rows that were trained on: {len(leaked)} of 100")
