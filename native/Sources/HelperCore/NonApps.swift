import Foundation
import ProcessTable

/// Remembers the processes that LaunchServices had as no app, since each question is a round trip to its server.
struct NonApps {
    /// A process that turns into an app late in life is noticed within this long, or at its first push.
    private static let longestRest: TimeInterval = 120

    private var entries: [pid_t: (startSecs: Int64, askAt: Date)] = [:]

    func contains(_ process: honk_process, at now: Date) -> Bool {
        guard let entry = entries[process.pid], entry.startSecs == process.start_secs else { return false }
        // A longer wait than any that is set means that the clock went back.
        return now < entry.askAt && entry.askAt.timeIntervalSince(now) <= Self.longestRest
    }

    /// An app checks in soon after its start, so the younger a process is, the sooner it is asked about again.
    mutating func add(_ process: honk_process, at now: Date) {
        let age = now.timeIntervalSince1970 - TimeInterval(process.start_secs)
        entries[process.pid] = (process.start_secs, now + min(age / 2, Self.longestRest))
    }

    mutating func forget(_ pid: pid_t) {
        entries[pid] = nil
    }

    mutating func keepOnly(_ pids: Set<pid_t>) {
        entries = entries.filter { pids.contains($0.key) }
    }
}
