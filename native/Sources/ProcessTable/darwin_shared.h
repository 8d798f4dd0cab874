// What the C files for macOS share. Swift sees none of it.
#pragma once
#include <errno.h>
#include <stdint.h>
#include <sys/proc_info.h>

static inline int failure(void) { return errno ? -errno : -EIO; }

/// The number and the type of each descriptor. It asks nothing of a file system.
int honk_list_descriptors(int32_t pid, struct proc_fdinfo **out);
