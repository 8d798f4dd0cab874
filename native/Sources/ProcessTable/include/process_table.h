// The libproc and sysctl calls are in C, since C can be checked against Apple's headers without a Mac.
// Each function returns a count or a length, or -errno. The caller frees what `out` points to.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t pid;
    int32_t parent_pid;
    uint32_t uid;
    int64_t start_secs;
    int32_t start_micros;
    int32_t terminal;  // The index of its controlling PTY, or -1.
    bool zombie;
    bool stopped;
    bool traced;
    bool leads_session;
    bool forked_without_exec;
    bool ignores_hangup;
} honk_process;

typedef struct {
    bool running;
    double cpu_secs;
    uint64_t resident_bytes;
} honk_load;

typedef struct {
    int32_t fd;
    int32_t index;  // -1 for /dev/tty.
    bool master;
} honk_descriptor;

int honk_pool_limit(void);
int honk_list_processes(honk_process **out);
int honk_read_load(int32_t pid, honk_load *load);
int honk_list_terminals(int32_t pid, honk_descriptor **out);
int honk_copy_executable(int32_t pid, char **out);
int honk_copy_folder(int32_t pid, char **out);
/// The raw KERN_PROCARGS2 block.
int honk_copy_arguments(int32_t pid, char **out);
