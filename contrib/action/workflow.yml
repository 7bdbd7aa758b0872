# Copy this to .github/workflows/crashmatch.yml.
name: crashmatch
on:
  issues:
    types: [opened, edited]
  workflow_run:
    workflows: [CI]
    types: [completed]
  # Only these two may save the database and the program in the cache.
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
permissions:
  actions: read
  checks: read
  contents: read
  issues: write
  pull-requests: write
concurrency: crashmatch
jobs:
  triage:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/crashmatch/contrib/action@COMMIT
        with:
          post: true
          options: |
            workflows = {"CI"}
            comment_on_pull_requests = true
