- id: soundlaw-validate
  name: soundlaw validate
  description: Validate the repository's CLDF dataset or soundlaw workspace.
  language: python
  entry: soundlaw validate
  args: [.]
  pass_filenames: false
  files: (?i)\.(csv|tsv|txt|json|bib|zip|xlsx|nex|nwk|tre|trees)$
