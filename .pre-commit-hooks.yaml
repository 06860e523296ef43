- id: mlint
  name: mlint
  description: Find ML-specific bugs in Python code and notebooks
  entry: mlint --force-exclude
  language: python
  types_or: [python, jupyter]
  # mlint starts its own workers.
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
