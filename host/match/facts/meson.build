host_sources += files(
  'fact.c',
  'hashed_signature.c',
  'offsets.c',
  'payload.c',
  'terms.c',
)
