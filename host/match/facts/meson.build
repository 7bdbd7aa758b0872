host_sources += files(
  'code_names.c',
  'fact.c',
  'form.c',
  'hashed_signature.c',
  'offsets.c',
  'payload.c',
  'run_fact.c',
  'terms.c',
)
