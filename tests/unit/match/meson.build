unit_tests += [
  ['codeowners', files('codeowners.c')],
  ['facts', files('facts.c', 'world.c')],
  ['fixes', files('fixes.c', 'world.c')],
  ['references', files('references.c')],
  ['statements', files('statements.c')],
  ['suggestions', files('suggestions.c', 'world.c')],
  ['verdicts', files('verdicts.c', 'world.c')],
]
