/* One spelling for a name, whichever format it came from. Each function reads a match's group, and
 * returns a new string, or NULL if the group holds no name. */
#pragma once

#include "extract/pattern.h"

/* A C, C++ or Rust function: demangled, less its return type, arguments, templates and offset. */
char *name_native(const Groups *groups, int group);
/* A Java method: with dots, less its module and signature. */
char *name_java(const Groups *groups, int group);
/* A .NET method: with dots, less its generic and other arguments, and async machinery. */
char *name_managed(const Groups *groups, int group);
/* A path's last part. */
char *name_file(const Groups *groups, int group);
/* A library or program, less its folder, extension and version: libjvm. */
char *name_module(const Groups *groups, int group);
/* A frame with no symbol: libjvm+0x5e4f18. The offset's group is hexadecimal. */
char *name_unsymbolised(const Groups *groups, int module_group, int offset_group);
char *name_in_module(const char *module, const char *offset);
/* The POSIX signal for its name, its number, a shell's status or a platform's words for it, such as
 * "Segmentation error". */
char *name_signal(const Groups *groups, int group);
/* The system and processor that a text names, as linux-aarch64, or the one that it has. */
char *name_platform(const char *text);
