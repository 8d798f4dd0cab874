#include "process_table.h"
#ifdef __APPLE__

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libproc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/event.h>
#include <sys/proc.h>
#include <sys/proc_info.h>
#include <sys/stat.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include "darwin_shared.h"

enum { MAX_ATTEMPTS = 8 };

static dev_t device_of(const char *path) {
    struct stat node;
    return stat(path, &node) == 0 ? node.st_rdev : (dev_t)-1;
}

// Majors are handed out at boot, so a slave is recognised by the node that has its minor.
static int32_t slave_index(dev_t device) {
    if (device == (dev_t)-1) return -1;
    char path[32];
    snprintf(path, sizeof path, "/dev/ttys%03d", minor(device));
    return device_of(path) == device ? minor(device) : -1;
}

// The answer can outgrow its estimate between the two calls.
static int copy_sysctl(int *name, u_int depth, void **out) {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        size_t size = 0;
        if (sysctl(name, depth, NULL, &size, NULL, 0) != 0) return failure();
        size += size / 8 + 64;
        void *buffer = malloc(size);
        if (!buffer) return -ENOMEM;
        if (sysctl(name, depth, buffer, &size, NULL, 0) == 0) {
            *out = buffer;
            return (int)size;
        }
        int error = failure();
        free(buffer);
        if (error != -ENOMEM) return error;
    }
    return -ENOMEM;
}

static int copy_string(const char *text, char **out) {
    *out = strdup(text);
    return *out ? (int)strlen(text) : -ENOMEM;
}

int honk_pool_limit(void) {
    int limit = 0;
    size_t size = sizeof limit;
    return sysctlbyname("kern.tty.ptmx_max", &limit, &size, NULL, 0) == 0 ? limit : failure();
}

// Unlike proc_pidinfo, this covers every user's processes, so ancestry does not break at `login`.
int honk_list_processes(honk_process **out) {
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_ALL};
    void *buffer = NULL;
    int size = copy_sysctl(name, 3, &buffer);
    if (size < 0) return size;

    const struct kinfo_proc *table = buffer;
    int count = size / (int)sizeof *table;
    *out = calloc((size_t)count + 1, sizeof **out);
    for (int i = 0; *out && i < count; i++) {
        const struct extern_proc *process = &table[i].kp_proc;
        const struct eproc *extra = &table[i].kp_eproc;
        (*out)[i] = (honk_process){
            .pid = process->p_pid,
            .parent_pid = extra->e_ppid,
            .uid = extra->e_ucred.cr_uid,
            .start_secs = process->p_starttime.tv_sec,
            .start_micros = process->p_starttime.tv_usec,
            .terminal = slave_index(extra->e_tdev),
            .has_terminal = extra->e_tdev != (dev_t)-1,
            .zombie = process->p_stat == SZOMB,
            .stopped = process->p_stat == SSTOP,
            .traced = (process->p_flag & P_TRACED) != 0,
            .leads_session = (extra->e_flag & EPROC_SLEADER) != 0,
            .forked_without_exec = (process->p_flag & P_EXEC) == 0,
            .ignores_hangup = (process->p_sigignore & sigmask(SIGHUP)) != 0,
            .catches_sigusr1 = (process->p_sigcatch & sigmask(SIGUSR1)) != 0,
        };
    }
    free(buffer);
    return *out ? count : -ENOMEM;
}

int honk_read_load(int32_t pid, honk_load *load) {
    struct proc_taskinfo task;
    if (proc_pidinfo(pid, PROC_PIDTASKINFO, 0, &task, sizeof task) != (int)sizeof task) return failure();
    // The times are Mach ticks. This frequency is right under Rosetta too, where mach_timebase_info is not.
    uint64_t frequency = 0;
    size_t size = sizeof frequency;
    if (sysctlbyname("hw.tbfrequency", &frequency, &size, NULL, 0) != 0 || frequency == 0) frequency = 1000000000;
    *load = (honk_load){
        .running = task.pti_numrunning > 0,  // p_stat says SRUN for a sleeper too.
        .cpu_secs = (double)(task.pti_total_user + task.pti_total_system) / (double)frequency,
        .resident_bytes = task.pti_resident_size,
    };
    return 0;
}

int honk_read_session(int32_t pid) {
    pid_t session = getsid(pid);
    return session >= 0 ? session : failure();
}

// A short buffer is cut off without an error, so only one with room to spare is whole.
int honk_list_descriptors(int32_t pid, struct proc_fdinfo **out) {
    errno = 0;
    int room = proc_pidinfo(pid, PROC_PIDLISTFDS, 0, NULL, 0);
    if (room <= 0) return -errno;
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        room *= 2;
        struct proc_fdinfo *list = malloc((size_t)room);
        if (!list) return -ENOMEM;
        errno = 0;
        int size = proc_pidinfo(pid, PROC_PIDLISTFDS, 0, list, room);
        int error = errno;
        if (size > 0 && size < room) {
            *out = list;
            return size / (int)sizeof *list;
        }
        free(list);
        if (size <= 0) return -error;
    }
    return -ENOMEM;
}

// The kernel keeps a bit for reading and one for writing, where open() takes a number.
static int32_t access_mode(uint32_t kernel_flags) {
    if (!(kernel_flags & FWRITE)) return O_RDONLY;
    return kernel_flags & FREAD ? O_RDWR : O_WRONLY;
}

int honk_list_terminals(int32_t pid, honk_descriptor **out) {
    dev_t ptmx = device_of("/dev/ptmx"), dev_tty = device_of("/dev/tty");
    if (ptmx == (dev_t)-1) return -ENODEV;
    struct proc_fdinfo *list = NULL;
    int total = honk_list_descriptors(pid, &list);
    if (total < 0) return total;

    int count = 0;
    *out = calloc((size_t)total + 1, sizeof **out);
    for (int i = 0; *out && i < total; i++) {
        struct vnode_fdinfo info;
        int32_t fd = list[i].proc_fd;
        if (list[i].proc_fdtype != PROX_FDTYPE_VNODE) continue;
        // This fails for one that was closed meanwhile or revoked, and neither holds a PTY.
        if (proc_pidfdinfo(pid, fd, PROC_PIDFDVNODEINFO, &info, sizeof info) != (int)sizeof info) continue;
        if (!S_ISCHR(info.pvi.vi_stat.vst_mode)) continue;

        dev_t device = (dev_t)info.pvi.vi_stat.vst_rdev;
        bool master = major(device) == major(ptmx);
        int32_t index = master ? minor(device) : slave_index(device);
        if (index < 0 && device != dev_tty) continue;
        (*out)[count++] = (honk_descriptor){
            .fd = fd,
            .index = index,
            .master = master,
            .access = access_mode(info.pfi.fi_openflags),
            .nonblocking = (info.pfi.fi_openflags & O_NONBLOCK) != 0,
        };
    }
    free(list);
    return *out ? count : -ENOMEM;
}

typedef struct {
    dev_t ptmx;
    dev_t null;
} known_devices;

static honk_file describe_device(int32_t fd, dev_t device, known_devices known) {
    if (device == known.null) return (honk_file){.fd = fd, .kind = HONK_FILE_NULL_DEVICE};
    bool master = major(device) == major(known.ptmx);
    if (master) return (honk_file){.fd = fd, .kind = HONK_FILE_MASTER, .index = minor(device)};
    int32_t index = slave_index(device);
    if (index >= 0) return (honk_file){.fd = fd, .kind = HONK_FILE_SLAVE, .index = index};
    return (honk_file){.fd = fd, .kind = HONK_FILE_OTHER};
}

static honk_file describe_vnode(int32_t pid, int32_t fd, known_devices known) {
    struct vnode_fdinfo info;
    errno = 0;
    if (proc_pidfdinfo(pid, fd, PROC_PIDFDVNODEINFO, &info, sizeof info) != (int)sizeof info) {
        return (honk_file){.fd = fd, .kind = errno == ENOENT ? HONK_FILE_REVOKED : HONK_FILE_UNREADABLE};
    }
    mode_t mode = info.pvi.vi_stat.vst_mode;
    if (S_ISCHR(mode)) return describe_device(fd, (dev_t)info.pvi.vi_stat.vst_rdev, known);
    if (S_ISREG(mode)) return (honk_file){.fd = fd, .kind = HONK_FILE_REGULAR};
    if (S_ISFIFO(mode)) return (honk_file){.fd = fd, .kind = HONK_FILE_FIFO};
    bool harmless = S_ISDIR(mode) || S_ISBLK(mode) || S_ISLNK(mode);
    return (honk_file){.fd = fd, .kind = harmless ? HONK_FILE_OTHER : HONK_FILE_UNREADABLE};
}

// When the answer is unreadable, errno says why.
static honk_file describe_pipe(int32_t pid, int32_t fd) {
    struct pipe_fdinfo info;
    errno = 0;
    if (proc_pidfdinfo(pid, fd, PROC_PIDFDPIPEINFO, &info, sizeof info) != (int)sizeof info) {
        return (honk_file){.fd = fd, .kind = HONK_FILE_UNREADABLE};
    }
    return (honk_file){
        .fd = fd,
        .kind = HONK_FILE_PIPE,
        .handle = info.pipeinfo.pipe_handle,
        .peer_handle = info.pipeinfo.pipe_peerhandle,
    };
}

static honk_file describe_file(int32_t pid, struct proc_fdinfo entry, known_devices known) {
    int32_t fd = entry.proc_fd;
    switch (entry.proc_fdtype) {
    case PROX_FDTYPE_VNODE:
        return describe_vnode(pid, fd, known);
    case PROX_FDTYPE_PIPE:
        return describe_pipe(pid, fd);
    case PROX_FDTYPE_SOCKET:
        return (honk_file){.fd = fd, .kind = HONK_FILE_SOCKET};
    case PROX_FDTYPE_KQUEUE:
    case PROX_FDTYPE_PSHM:
    case PROX_FDTYPE_PSEM:
    case PROX_FDTYPE_FSEVENTS:
    case PROX_FDTYPE_NETPOLICY:
        return (honk_file){.fd = fd, .kind = HONK_FILE_OTHER};
    default:
        // It may be a connection: Apple's user-space networking uses channels in place of sockets.
        return (honk_file){.fd = fd, .kind = HONK_FILE_UNREADABLE};
    }
}

int honk_list_files(int32_t pid, honk_file **out) {
    known_devices known = {.ptmx = device_of("/dev/ptmx"), .null = device_of("/dev/null")};
    if (known.ptmx == (dev_t)-1 || known.null == (dev_t)-1) return -ENODEV;
    struct proc_fdinfo *list = NULL;
    int total = honk_list_descriptors(pid, &list);
    if (total < 0) return total;

    *out = calloc((size_t)total + 1, sizeof **out);
    for (int i = 0; *out && i < total; i++) (*out)[i] = describe_file(pid, list[i], known);
    free(list);
    return *out ? total : -ENOMEM;
}

int honk_list_pipes(int32_t pid, honk_file **out) {
    struct proc_fdinfo *list = NULL;
    int total = honk_list_descriptors(pid, &list);
    if (total < 0) return total;

    int count = 0;
    *out = calloc((size_t)total + 1, sizeof **out);
    for (int i = 0; *out && i < total; i++) {
        if (list[i].proc_fdtype != PROX_FDTYPE_PIPE) continue;
        honk_file end = describe_pipe(pid, list[i].proc_fd);
        bool closed_meanwhile = end.kind == HONK_FILE_UNREADABLE && (errno == EBADF || errno == ESRCH);
        if (!closed_meanwhile) (*out)[count++] = end;
    }
    free(list);
    return *out ? count : -ENOMEM;
}

// The SDK leaves these out. They follow xnu's bsd/sys/proc_info_private.h.
enum {
    FD_KQUEUE_EXTINFO = 9,  // PROC_PIDFDKQUEUE_EXTINFO
    DYNAMIC_KQUEUE_EXTINFO = 1,  // PROC_PIDDYNKQUEUE_EXTINFO
    KERNEL_LIST_MAX = 128 * 1024,  // The kernel cuts a list of filters, or of work loops, off here.
    WORK_QUEUE_FD = -1,  // Names the kqueue of the process's work queue, which has no descriptor.
    FIRST_ROOM = 1024,  // More filters than most kqueues have, so that one call is enough.
};

// struct kevent_extinfo, of which only the start matters here.
typedef struct {
    uint64_t ident;
    int16_t filter;
    uint8_t rest[94];
} kqueue_filter;
_Static_assert(sizeof(kqueue_filter) == 104, "a kevent_qos_s of 72 bytes, and 32 more");

typedef int list_work_loops_call(int pid, uint64_t *ids, uint32_t size);
typedef int work_loop_info_call(int pid, int flavor, uint64_t id, void *buffer, int size);

// libdispatch watches descriptors in work loops: kqueues that have an id in place of a descriptor.
typedef struct {
    int32_t fd;
    uint64_t id;
    work_loop_info_call *work_loop_info;  // Null unless it is a work loop.
} kqueue_name;

typedef struct {
    int32_t *fds;
    int count;
} fd_list;

// Both calls return how many filters there are, not bytes. Only errno tells a failure from none.
static int list_filters(int32_t pid, kqueue_name queue, kqueue_filter **out) {
    for (int room = FIRST_ROOM; room <= KERNEL_LIST_MAX; room *= 2) {
        int size = room * (int)sizeof **out;
        kqueue_filter *filters = malloc((size_t)size);
        if (!filters) return -ENOMEM;
        errno = 0;
        int count = queue.work_loop_info
                        ? queue.work_loop_info(pid, DYNAMIC_KQUEUE_EXTINFO, queue.id, filters, size)
                        : proc_pidfdinfo(pid, queue.fd, FD_KQUEUE_EXTINFO, filters, size);
        int error = errno;
        if (count > 0 && count < room) {
            *out = filters;
            return count;
        }
        free(filters);
        if (count <= 0) return -error;
    }
    return -EOVERFLOW;
}

static bool watches_a_descriptor(int16_t filter) {
    return filter == EVFILT_READ || filter == EVFILT_WRITE || filter == EVFILT_VNODE || filter == EVFILT_EXCEPT;
}

static int add_watched(int32_t pid, kqueue_name queue, fd_list *watched) {
    kqueue_filter *filters = NULL;
    int total = list_filters(pid, queue, &filters);
    if (total <= 0) return total;

    int32_t *grown = realloc(watched->fds, (size_t)(watched->count + total) * sizeof *grown);
    if (grown) watched->fds = grown;
    for (int i = 0; grown && i < total; i++) {
        if (watches_a_descriptor(filters[i].filter)) grown[watched->count++] = (int32_t)filters[i].ident;
    }
    free(filters);
    return grown ? 0 : -ENOMEM;
}

static int add_watched_by_descriptors(int32_t pid, fd_list *watched) {
    struct proc_fdinfo *list = NULL;
    int total = honk_list_descriptors(pid, &list);
    if (total < 0) return total;

    int error = 0;
    for (int i = 0; !error && i < total; i++) {
        if (list[i].proc_fdtype != PROX_FDTYPE_KQUEUE) continue;
        error = add_watched(pid, (kqueue_name){.fd = list[i].proc_fd}, watched);
    }
    free(list);
    return error;
}

static int add_watched_by_work_loops(int32_t pid, fd_list *watched) {
    list_work_loops_call *list_work_loops = (list_work_loops_call *)dlsym(RTLD_DEFAULT, "proc_list_dynkqueueids");
    work_loop_info_call *info = (work_loop_info_call *)dlsym(RTLD_DEFAULT, "proc_piddynkqueueinfo");
    if (!list_work_loops || !info) return -ENOSYS;
    uint32_t size = KERNEL_LIST_MAX * sizeof(uint64_t);
    uint64_t *ids = malloc(size);
    if (!ids) return -ENOMEM;

    errno = 0;
    int total = list_work_loops(pid, ids, size);
    int error = total <= 0 ? -errno : 0;
    if (total >= KERNEL_LIST_MAX) error = -EOVERFLOW;
    for (int i = 0; !error && i < total; i++) {
        error = add_watched(pid, (kqueue_name){.id = ids[i], .work_loop_info = info}, watched);
        // Work loops come and go all the time, and one that has gone watches nothing.
        if (error == -ESRCH) error = 0;
    }
    free(ids);
    return error;
}

int honk_list_watched(int32_t pid, int32_t **out) {
    fd_list watched = {NULL, 0};
    int error = add_watched_by_descriptors(pid, &watched);
    if (!error) error = add_watched(pid, (kqueue_name){.fd = WORK_QUEUE_FD}, &watched);
    if (!error) error = add_watched_by_work_loops(pid, &watched);
    *out = watched.fds;
    return error ? error : watched.count;
}

int honk_copy_executable(int32_t pid, char **out) {
    char path[PROC_PIDPATHINFO_MAXSIZE];
    return proc_pidpath(pid, path, sizeof path) > 0 ? copy_string(path, out) : failure();
}

int honk_copy_folder(int32_t pid, char **out) {
    struct proc_vnodepathinfo paths;
    if (proc_pidinfo(pid, PROC_PIDVNODEPATHINFO, 0, &paths, sizeof paths) != (int)sizeof paths) return failure();
    return copy_string(paths.pvi_cdir.vip_path, out);
}

// The kernel refuses a buffer above ARG_MAX, and gives a short one the tail, so ask for exactly that.
int honk_copy_arguments(int32_t pid, char **out) {
    int limit = 0;
    size_t size = sizeof limit;
    if (sysctl((int[]){CTL_KERN, KERN_ARGMAX}, 2, &limit, &size, NULL, 0) != 0) return failure();
    size = (size_t)limit;
    *out = malloc(size);
    if (!*out) return -ENOMEM;
    return sysctl((int[]){CTL_KERN, KERN_PROCARGS2, pid}, 3, *out, &size, NULL, 0) == 0 ? (int)size : failure();
}

#endif
