unit_tests += [
  ['distinct', files('distinct.c')],
  ['known-issues', files('known_issues.c')],
  ['patterns', files('patterns.c')],
  ['streams', files('streams.c')],
]
