<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mlint" tests="2" failures="2" errors="0">
  <testsuite name="mlint" tests="2" failures="2" errors="0">
    <testcase name="AC100 at 5:12" classname="src/a b.py" file="src/a b.py" line="5">
      <failure type="AC100" message="`pickle.loads` runs code; use json">src/a b.py:5:12: AC100 `pickle.loads` runs code; use json</failure>
    </testcase>
    <testcase name="AC100 at 5:12 in cell 2" classname="src/n.ipynb" file="src/n.ipynb" line="19">
      <failure type="AC100" message="[cell 2] `pickle.loads` runs code; use json">src/n.ipynb:5:12: AC100 [cell 2] `pickle.loads` runs code; use json</failure>
    </testcase>
  </testsuite>
</testsuites>
