import Foundation
import ProcessTable

private struct Terminal: Encodable {
    let fd, index: Int32
    let master: Bool
    let access: Int32
    let nonblocking: Bool
}

private struct Descriptors: Encodable {
    let startSecs: Int64
    let catchesSigusr1: Bool
    /// Nil when any of its kqueues cannot be read.
    let watched: [Int32]?
    let terminals: [Terminal]
    let terminalsInUse: [Int32]
}

/// Prints what a release must know of one process as one line. Fails when it has gone or is not ours to read.
public func runDescriptors(_ pid: pid_t) throws {
    let held = try collect("the descriptors of PID \(pid)") { honk_list_terminals(pid, &$0) }
    let watched = readWatched(pid)
    // Listed last, so that a start time that still matches vouches for all of the above.
    let living = try listProcesses().filter { !$0.zombie }
    guard let process = living.first(where: { $0.pid == pid }) else { throw HelperError("PID \(pid) has gone") }
    guard let held else { throw HelperError("cannot read the descriptors of PID \(pid)") }

    // /dev/tty has no index, and holds no PTY.
    let terminals = held.filter { $0.index >= 0 }.map {
        Terminal(fd: $0.fd, index: $0.index, master: $0.master, access: $0.access, nonblocking: $0.nonblocking)
    }
    let inUse = Set(living.map(\.terminal).filter { $0 >= 0 })
    let descriptors = Descriptors(
        startSecs: process.start_secs,
        catchesSigusr1: process.catches_sigusr1,
        watched: watched,
        terminals: terminals,
        terminalsInUse: inUse.sorted())
    try emit("descriptors", descriptors)
}

/// The calls behind this are private, so their failure, whatever it is, must not cost the rest of the answer.
private func readWatched(_ pid: pid_t) -> [Int32]? {
    var buffer: UnsafeMutablePointer<Int32>?
    let count = honk_list_watched(pid, &buffer)
    defer { free(buffer) }
    if count >= 0 { return Set(UnsafeBufferPointer(start: buffer, count: Int(count))).sorted() }
    let reason = String(cString: strerror(-count))
    FileHandle.standardError.write(Data("cannot read the kqueues of PID \(pid): \(reason)\n".utf8))
    return nil
}
