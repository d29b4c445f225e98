- id: whydb-drift
  name: whydb drift
  description: Fail if this commit makes a team note stale, or leaves one that cannot be checked.
  entry: whydb drift --check
  args: [--since, HEAD]
  language: python
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.2.0"  # The first that calls the stage `pre-commit`.
  stages: [pre-commit, manual]
