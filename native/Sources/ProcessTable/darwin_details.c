// What is read of a process on request: its footprint, and where its pipes and sockets lead.
#include "process_table.h"
#ifdef __APPLE__

#include <arpa/inet.h>
#include <libproc.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "darwin_shared.h"

int honk_read_footprint(int32_t pid, uint64_t *bytes) {
    struct rusage_info_v4 usage;
    if (proc_pid_rusage(pid, RUSAGE_INFO_V4, (rusage_info_t *)&usage) != 0) return failure();
    *bytes = usage.ri_phys_footprint;
    return 0;
}

static honk_channel describe_pipe(int32_t pid, int32_t fd) {
    struct pipe_fdinfo info;
    if (proc_pidfdinfo(pid, fd, PROC_PIDFDPIPEINFO, &info, sizeof info) != (int)sizeof info) {
        return (honk_channel){.fd = fd, .kind = HONK_CHANNEL_UNREADABLE};
    }
    return (honk_channel){
        .fd = fd,
        .kind = HONK_CHANNEL_PIPE,
        .handle = info.pipeinfo.pipe_handle,
        .peer_handle = info.pipeinfo.pipe_peerhandle,
    };
}

static honk_channel describe_tcp(int32_t fd, const struct tcp_sockinfo *tcp) {
    honk_channel channel = {.fd = fd, .kind = HONK_CHANNEL_OTHER, .port = ntohs((uint16_t)tcp->tcpsi_ini.insi_lport)};
    if (tcp->tcpsi_state == TSI_S_LISTEN) channel.kind = HONK_CHANNEL_TCP_LISTENING;
    if (tcp->tcpsi_state == TSI_S_ESTABLISHED) channel.kind = HONK_CHANNEL_TCP_ESTABLISHED;
    return channel;
}

static honk_channel describe_socket(int32_t pid, int32_t fd) {
    struct socket_fdinfo info;
    if (proc_pidfdinfo(pid, fd, PROC_PIDFDSOCKETINFO, &info, sizeof info) != (int)sizeof info) {
        return (honk_channel){.fd = fd, .kind = HONK_CHANNEL_UNREADABLE};
    }
    const struct socket_info *about = &info.psi;
    if (about->soi_kind == SOCKINFO_TCP) return describe_tcp(fd, &about->soi_proto.pri_tcp);
    // Anyone may send to a datagram socket, so its having no peer proves nothing.
    if (about->soi_type != SOCK_STREAM) return (honk_channel){.fd = fd, .kind = HONK_CHANNEL_OTHER};
    if (about->soi_kind == SOCKINFO_UN) {
        return (honk_channel){
            .fd = fd,
            .kind = HONK_CHANNEL_UNIX_STREAM,
            .handle = about->soi_so,
            .peer_handle = about->soi_proto.pri_un.unsi_conn_so,
            .cannot_receive = (about->soi_state & SOI_S_CANTRCVMORE) != 0,
            .has_address = about->soi_proto.pri_un.unsi_addr.ua_sun.sun_path[0] != 0,
        };
    }
    // Multipath TCP is one such stream, and the kernel gives no port for it.
    bool connected = (about->soi_state & SOI_S_ISCONNECTED) != 0;
    return (honk_channel){.fd = fd, .kind = connected ? HONK_CHANNEL_UNREADABLE : HONK_CHANNEL_OTHER};
}

// A type that is not named here may be a connection, as those of Apple's user-space networking are.
static bool may_be_a_channel(uint32_t type) {
    switch (type) {
    case PROX_FDTYPE_VNODE:
    case PROX_FDTYPE_KQUEUE:
    case PROX_FDTYPE_PSHM:
    case PROX_FDTYPE_PSEM:
    case PROX_FDTYPE_FSEVENTS:
    case PROX_FDTYPE_NETPOLICY:
        return false;
    default:
        return true;
    }
}

static honk_channel describe_channel(int32_t pid, struct proc_fdinfo entry) {
    if (entry.proc_fdtype == PROX_FDTYPE_PIPE) return describe_pipe(pid, entry.proc_fd);
    if (entry.proc_fdtype == PROX_FDTYPE_SOCKET) return describe_socket(pid, entry.proc_fd);
    return (honk_channel){.fd = entry.proc_fd, .kind = HONK_CHANNEL_UNREADABLE};
}

int honk_list_channels(int32_t pid, honk_channel **out) {
    struct proc_fdinfo *list = NULL;
    int total = honk_list_descriptors(pid, &list);
    if (total < 0) return total;

    int count = 0;
    *out = calloc((size_t)total + 1, sizeof **out);
    for (int i = 0; *out && i < total; i++) {
        // One that was closed meanwhile stays as unreadable: a process that closes sockets may be at work.
        if (may_be_a_channel(list[i].proc_fdtype)) (*out)[count++] = describe_channel(pid, list[i]);
    }
    free(list);
    return *out ? count : -ENOMEM;
}

int honk_is_revoked(int32_t pid, int32_t fd) {
    struct vnode_fdinfo info;
    errno = 0;
    if (proc_pidfdinfo(pid, fd, PROC_PIDFDVNODEINFO, &info, sizeof info) == (int)sizeof info) return 0;
    return errno == ENOENT ? 1 : failure();
}

#endif
