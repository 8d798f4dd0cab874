import Foundation
import ProcessTable

private enum StreamState: String, Encodable {
    case deserted, revoked, other
}

private struct Streams: Encodable {
    let stdin, stdout: StreamState
    let feeders: [pid_t]
}

/// What one process has on its stdin and stdout.
private struct StandardStreams {
    private let channels: [honk_channel]
    /// The one part that asks a file system, which may be a dead mount.
    private let revoked: Errand<Set<Int32>, Int32>?

    init?(of pid: pid_t) throws {
        guard let all = try listChannels(pid) else { return nil }
        let fds = [STDIN_FILENO, STDOUT_FILENO]
        channels = all.filter { fds.contains($0.fd) }
        let files = fds.filter { fd in !all.contains { $0.fd == fd } }
        revoked = files.isEmpty ? nil : Self.findRevoked(files, of: pid)
    }

    var feedingEnd: End? { channel(on: STDIN_FILENO)?.farEnd }

    func state(of fd: Int32) throws -> StreamState {
        if channel(on: fd)?.isDeserted == true { return .deserted }
        return try revoked?.outcome().value.contains(fd) == true ? .revoked : .other
    }

    private func channel(on fd: Int32) -> honk_channel? {
        channels.first { $0.fd == fd }
    }

    private static func findRevoked(_ fds: [Int32], of pid: pid_t) -> Errand<Set<Int32>, Int32> {
        Errand([], steps: fds) { fd, revoked in
            if honk_is_revoked(pid, fd) == 1 { revoked.insert(fd) }
            return true
        }
    }
}

/// Prints what has become of the stdin and stdout of some processes, and who feeds each.
public func runStreams(_ pids: Set<pid_t>) throws {
    var subjects: [pid_t: StandardStreams] = [:]
    for pid in pids { subjects[pid] = try StandardStreams(of: pid) }
    let holders = try findHolders(
        of: Set(subjects.values.compactMap(\.feedingEnd)),
        everyone: { try listProcesses().map(\.pid) },
        channelsOf: listChannels)
    let streams = try subjects.mapValues { subject in
        Streams(
            stdin: try subject.state(of: STDIN_FILENO),
            stdout: try subject.state(of: STDOUT_FILENO),
            feeders: subject.feedingEnd.flatMap { holders[$0] } ?? [])
    }
    try emitDetails("streams", streams)
}
