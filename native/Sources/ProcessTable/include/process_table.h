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
    bool has_terminal;  // Of any kind, a console included.
    bool zombie;
    bool stopped;
    bool traced;
    bool leads_session;
    bool forked_without_exec;
    bool ignores_hangup;
    bool catches_sigusr1;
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
    int32_t access;  // O_RDONLY, O_WRONLY or O_RDWR.
    bool nonblocking;
} honk_descriptor;

typedef enum {
    HONK_FILE_UNREADABLE,  // First, so that a kind that was never set proves nothing.
    HONK_FILE_REVOKED,
    HONK_FILE_NULL_DEVICE,
    HONK_FILE_REGULAR,
    HONK_FILE_SOCKET,
    HONK_FILE_PIPE,
    HONK_FILE_FIFO,
    HONK_FILE_MASTER,
    HONK_FILE_SLAVE,
    HONK_FILE_OTHER,
} honk_file_kind;

typedef struct {
    int32_t fd;
    honk_file_kind kind;
    int32_t index;  // Of the PTY, for a master or a slave.
    uint64_t handle;  // Of this end of a pipe.
    uint64_t peer_handle;  // Of its other end, or 0 once that is closed.
} honk_file;

typedef enum {
    HONK_CHANNEL_UNREADABLE,  // Or of a type that may be a connection. First, as above.
    HONK_CHANNEL_PIPE,
    HONK_CHANNEL_UNIX_STREAM,
    HONK_CHANNEL_TCP_LISTENING,
    HONK_CHANNEL_TCP_ESTABLISHED,
    HONK_CHANNEL_OTHER,
} honk_channel_kind;

// A descriptor that leads to another process, or may.
typedef struct {
    int32_t fd;
    honk_channel_kind kind;
    uint64_t handle;  // Of this end of a pipe or a Unix socket.
    uint64_t peer_handle;  // Of its other end, or 0 when it has none.
    bool cannot_receive;  // Nothing more can arrive on this Unix socket.
    uint16_t port;  // The local one, of a TCP socket.
    bool has_address;  // This Unix socket listens, or was accepted from one that does.
} honk_channel;

int honk_pool_limit(void);
int honk_list_processes(honk_process **out);
int honk_read_load(int32_t pid, honk_load *load);
/// The id of its session.
int honk_read_session(int32_t pid);
int honk_read_footprint(int32_t pid, uint64_t *bytes);
/// It asks nothing of a file system.
int honk_list_channels(int32_t pid, honk_channel **out);
/// 1 for a revoked descriptor, and 0 for another file. It asks that file's file system.
/// A forced unmount revokes descriptors too, and those look like a closed terminal's.
int honk_is_revoked(int32_t pid, int32_t fd);
int honk_list_terminals(int32_t pid, honk_descriptor **out);
/// Every descriptor, those that cannot be read included.
int honk_list_files(int32_t pid, honk_file **out);
/// Only the pipes. It asks nothing of a file system, which may be a dead network mount.
int honk_list_pipes(int32_t pid, honk_file **out);
/// The descriptors that its kqueues watch, some perhaps twice. It fails when any kqueue cannot be read.
int honk_list_watched(int32_t pid, int32_t **out);
int honk_copy_executable(int32_t pid, char **out);
int honk_copy_folder(int32_t pid, char **out);
/// The raw KERN_PROCARGS2 block.
int honk_copy_arguments(int32_t pid, char **out);
