host_sources += files(
  'database.c',
  'failures.c',
  'gzip.c',
  'history_file.c',
  'inbox.c',
  'journal.c',
  'listings.c',
  'outbox.c',
  'progress.c',
  'queues.c',
  'replies.c',
  'schema.c',
  'store.c',
  'trends.c',
)
host_dependencies += [dependency('sqlite3'), dependency('zlib'), dependency('libxxhash')]
