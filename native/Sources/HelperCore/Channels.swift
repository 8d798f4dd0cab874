import ProcessTable

struct Sockets: Encodable, Equatable {
    let ports: [UInt16]
    /// Nil when a channel that cannot be read may be one.
    let connections: [UInt16]?
    var hasLocalClient = false
}

/// The end of a pipe or of a Unix socket. The kernel's handles are unique only within one kind.
struct End: Hashable {
    private let isPipe: Bool
    private let handle: UInt64

    init?(_ kind: honk_channel_kind, _ handle: UInt64) {
        guard handle != 0, kind == HONK_CHANNEL_PIPE || kind == HONK_CHANNEL_UNIX_STREAM else { return nil }
        isPipe = kind == HONK_CHANNEL_PIPE
        self.handle = handle
    }
}

extension honk_channel {
    var nearEnd: End? { End(kind, handle) }
    var farEnd: End? { End(kind, peer_handle) }

    /// A kernel that hid its handles would give 0 for both ends, so its own must be there.
    var isDeserted: Bool {
        guard nearEnd != nil, farEnd == nil else { return false }
        // A socket that listens, or is yet to connect, has no peer either.
        return kind == HONK_CHANNEL_PIPE || cannot_receive
    }
}

func summarizeSockets(_ channels: [honk_channel]) -> Sockets {
    let portsOf = { (kind: honk_channel_kind) in channels.filter { $0.kind == kind }.map(\.port) }
    let isWhole = !channels.contains { $0.kind == HONK_CHANNEL_UNREADABLE }
    return Sockets(
        ports: portsOf(HONK_CHANNEL_TCP_LISTENING),
        connections: isWhole ? portsOf(HONK_CHANNEL_TCP_ESTABLISHED) : nil,
        hasLocalClient: channels.contains { $0.has_address && $0.farEnd != nil })
}

/// Who holds each of these ends. `channelsOf` gives nil for a process that cannot be read.
/// Reading everyone is costly, so that is done once, and only when there is an end to look for.
func findHolders(
    of ends: Set<End>, everyone: () throws -> [Int32], channelsOf: (Int32) throws -> [honk_channel]?
) rethrows -> [End: [Int32]] {
    if ends.isEmpty { return [:] }
    var holders: [End: [Int32]] = [:]
    for pid in try everyone() {
        let held = try channelsOf(pid)?.compactMap(\.nearEnd) ?? []
        for end in ends.intersection(held) { holders[end, default: []].append(pid) }
    }
    return holders
}
