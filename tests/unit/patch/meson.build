unit_tests += [['patch-functions', files('patch_functions.c')]]
