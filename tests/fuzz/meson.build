# Name: [sources besides NAME.c, dependencies]. To run one:
#   CC=clang meson setup build-fuzz -Dc_args=-fsanitize=fuzzer-no-link -Dfuzz=true \
#     -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=1
#   ninja -C build-fuzz tests/fuzz/fuzz-NAME
#   build-fuzz/tests/fuzz/fuzz-NAME -max_total_time=600 NEW-CORPUS-FOLDER SEED-FOLDER
fuzz_targets = {
  'extract': [[], host],
  'formats': [[], host],
  'history': [[], host],
  'mail': [mail_sources, mail_dependencies],
  'webhook': [github_sources, github_dependencies],
}

foreach name, parts : fuzz_targets
  if get_option('fuzz')
    executable('fuzz-' + name, name + '.c', parts[0], dependencies: parts[1],
      link_args: '-fsanitize=fuzzer')
  else
    # Compiled all the same, so that it keeps up with the code.
    static_library('fuzz-' + name, name + '.c', dependencies: parts[1])
  endif
endforeach
