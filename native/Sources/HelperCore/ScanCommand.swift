import Foundation
import ProcessTable

/// What is read of a process, in order. The arguments ask no file system, and name a process that stalls later.
/// The descriptors matter most, and the folder is the likeliest to block.
public enum ScanStep: String, CaseIterable, Encodable {
    case arguments, descriptors, executable, folder
}

private struct Descriptor: Encodable {
    let fd: Int32
    let index: Int32
    let master: Bool
}

private struct Row: Encodable {
    let pid, parentPid: pid_t
    let uid: UInt32
    let startSecs: Int64
    let startMicros: Int32
    let state: String
    let terminal: Int32
    let sessionId: pid_t?
    let leadsSession, forkedWithoutExec, ignoresHangup: Bool
    let cpuSecs: Double
    let residentBytes: UInt64
    var executable, folder: String?
    var argv: [String] = []
    var descriptors: [Descriptor]?
    /// The step that got no answer. It and the later ones are unread.
    var stalled: ScanStep?
}

private struct Scan: Encodable {
    let poolMax: Int32
    let processes: [Row]
}

/// Reads words such as `901:folder`. Nil when one is anything else.
public func parseStalls(_ words: ArraySlice<String>) -> [pid_t: ScanStep]? {
    var stalls: [pid_t: ScanStep] = [:]
    for word in words {
        let parts = word.split(separator: ":")
        guard parts.count == 2, let pid = pid_t(parts[0]), let step = ScanStep(rawValue: String(parts[1])) else { return nil }
        stalls[pid] = step
    }
    return stalls
}

/// Prints the process table and its PTY descriptors as one line, so that a partial scan cannot pass for a whole one.
/// `stalls` has the steps in which an earlier helper is still stuck, which are not tried again.
public func runScan(avoiding stalls: [pid_t: ScanStep]) throws {
    let limit = honk_pool_limit()
    guard limit > 0 else { throw HelperError("cannot read kern.tty.ptmx_max") }
    var rows = try describe(listProcesses(), avoiding: stalls)
    // A child born during the walk may be the only user of a PTY that the walk has seen.
    let seen = Set(rows.map(\.pid))
    rows += try describe(listProcesses().filter { !seen.contains($0.pid) }, avoiding: stalls)
    try emit("scan", Scan(poolMax: limit, processes: rows))
}

private func describe(_ processes: [honk_process], avoiding stalls: [pid_t: ScanStep]) throws -> [Row] {
    let errands = processes.map { process in
        Errand(outline(process), steps: ScanStep.allCases) { step, row in
            try step != stalls[row.pid] && read(step, into: &row)
        }
    }
    return try errands.map { errand in
        var (row, unfinished) = try errand.outcome()
        row.stalled = unfinished
        return row
    }
}

/// All that asks nothing of a file system.
private func outline(_ process: honk_process) -> Row {
    var load = honk_load()
    // What cannot be read counts as busy, which is the side that spares processes.
    let running = honk_read_load(process.pid, &load) < 0 || load.running
    let session = honk_read_session(process.pid)
    return Row(
        pid: process.pid,
        parentPid: process.parent_pid,
        uid: process.uid,
        startSecs: process.start_secs,
        startMicros: process.start_micros,
        state: process.zombie ? "zombie" : process.stopped ? "stopped" : running ? "running" : "sleeping",
        terminal: process.terminal,
        sessionId: session >= 0 ? session : nil,
        leadsSession: process.leads_session,
        forkedWithoutExec: process.forked_without_exec,
        ignoresHangup: process.ignores_hangup,
        cpuSecs: load.cpu_secs,
        residentBytes: load.resident_bytes)
}

/// False when a file system refuses to answer, as when its server is out of reach.
private func read(_ step: ScanStep, into row: inout Row) throws -> Bool {
    let pid = row.pid
    let bytes = { (call: (pid_t, UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?) -> Int32) in
        try collect("PID \(pid)") { call(pid, &$0) }?.map(UInt8.init(bitPattern:))
    }
    do {
        switch step {
        case .arguments: row.argv = parseArguments(try bytes(honk_copy_arguments) ?? [])
        case .descriptors:
            row.descriptors = try collect("the descriptors of PID \(pid)") { honk_list_terminals(pid, &$0) }?
                .map { Descriptor(fd: $0.fd, index: $0.index, master: $0.master) }
        case .executable: row.executable = try bytes(honk_copy_executable).map { String(decoding: $0, as: UTF8.self) }
        case .folder:
            row.folder = try bytes(honk_copy_folder).map { String(decoding: $0, as: UTF8.self) }
            // It is ours to read, so the refusal is its file system's, and `safety.protect` may name that folder.
            if row.folder == nil && row.descriptors != nil { return false }
        }
        return true
    } catch let error as HelperError where error.isDeadMount {
        return false
    }
}
