import ProcessTable

struct OpenFile: Encodable, Equatable {
    let fd: Int32
    let kind: String
    /// Of the PTY, for a master or a slave.
    var index: Int32?
}

/// The handles of the pipes that have both ends among these files, less those of which another process holds one.
/// `pipesOf` gives nil for a process that cannot be read. It is costly, so it is called only while it matters.
func findOwnPipes(
    in files: [honk_file], others: () throws -> [Int32], pipesOf: (Int32) throws -> [honk_file]?
) rethrows -> Set<UInt64> {
    let ends = files.filter { $0.kind == HONK_FILE_PIPE && $0.peer_handle != 0 }
    let held = Set(ends.map(\.handle))
    var own = Set(ends.filter { held.contains($0.peer_handle) }.map(\.handle))
    if own.isEmpty { return [] }

    for pid in try others() {
        for end in try pipesOf(pid) ?? [] {
            // It could be any of them.
            if end.kind == HONK_FILE_UNREADABLE { return [] }
            own.subtract([end.handle, end.peer_handle])
        }
        if own.isEmpty { break }
    }
    return own
}

/// Nil when one cannot be read, since that one may be what the process waits for.
func classify(_ files: [honk_file], ownPipes: Set<UInt64>) -> [OpenFile]? {
    var classified: [OpenFile] = []
    for file in files where file.kind != HONK_FILE_REVOKED {
        guard let kind = nameKind(of: file, ownPipes: ownPipes) else { return nil }
        let isPty = file.kind == HONK_FILE_MASTER || file.kind == HONK_FILE_SLAVE
        classified.append(OpenFile(fd: file.fd, kind: kind, index: isPty ? file.index : nil))
    }
    return classified
}

private func nameKind(of file: honk_file, ownPipes: Set<UInt64>) -> String? {
    switch file.kind {
    case HONK_FILE_NULL_DEVICE: return "null device"
    case HONK_FILE_REGULAR: return "file"
    case HONK_FILE_SOCKET: return "socket"
    case HONK_FILE_PIPE: return ownPipes.contains(file.handle) ? "own pipe" : "pipe"
    case HONK_FILE_FIFO: return "pipe"
    case HONK_FILE_MASTER: return "master"
    case HONK_FILE_SLAVE: return "slave"
    case HONK_FILE_OTHER: return "other"
    default: return nil
    }
}
