// Away from macOS there is no libproc. The tests load a stand-in, to which these forward.
#ifndef __APPLE__
#define _GNU_SOURCE
#endif
#include "process_table.h"
#ifndef __APPLE__

#include <dlfcn.h>
#include <errno.h>

#define FORWARD(name, ...)                                                   \
    __typeof__(honk_##name) *stand_in = dlsym(RTLD_DEFAULT, "stand_in_" #name); \
    return stand_in ? stand_in(__VA_ARGS__) : -ENOSYS

int honk_pool_limit(void) { FORWARD(pool_limit, ); }
int honk_list_processes(honk_process **out) { FORWARD(list_processes, out); }
int honk_read_load(int32_t pid, honk_load *load) { FORWARD(read_load, pid, load); }
int honk_read_session(int32_t pid) { FORWARD(read_session, pid); }
int honk_read_footprint(int32_t pid, uint64_t *bytes) { FORWARD(read_footprint, pid, bytes); }
int honk_list_channels(int32_t pid, honk_channel **out) { FORWARD(list_channels, pid, out); }
int honk_is_revoked(int32_t pid, int32_t fd) { FORWARD(is_revoked, pid, fd); }
int honk_list_terminals(int32_t pid, honk_descriptor **out) { FORWARD(list_terminals, pid, out); }
int honk_list_files(int32_t pid, honk_file **out) { FORWARD(list_files, pid, out); }
int honk_list_pipes(int32_t pid, honk_file **out) { FORWARD(list_pipes, pid, out); }
int honk_list_watched(int32_t pid, int32_t **out) { FORWARD(list_watched, pid, out); }
int honk_copy_executable(int32_t pid, char **out) { FORWARD(copy_executable, pid, out); }
int honk_copy_folder(int32_t pid, char **out) { FORWARD(copy_folder, pid, out); }
int honk_copy_arguments(int32_t pid, char **out) { FORWARD(copy_arguments, pid, out); }

#endif
