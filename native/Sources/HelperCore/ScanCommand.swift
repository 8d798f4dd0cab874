import Foundation
import ProcessTable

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
    let leadsSession, forkedWithoutExec, ignoresHangup: Bool
    let cpuSecs: Double
    let residentBytes: UInt64
    let executable, folder: String?
    let argv: [String]
    let descriptors: [Descriptor]?
}

private struct Scan: Encodable {
    let poolMax: Int32
    let processes: [Row]
}

/// Prints the process table and its PTY descriptors as one line, so that a partial scan cannot pass for a whole one.
public func runScan() throws {
    let limit = honk_pool_limit()
    guard limit > 0 else { throw HelperError("cannot read kern.tty.ptmx_max") }
    var rows = try listProcesses().map(describe)
    // A child born during the walk may be the only user of a PTY that the walk has seen.
    let seen = Set(rows.map(\.pid))
    rows += try listProcesses().filter { !seen.contains($0.pid) }.map(describe)
    try emit("scan", Scan(poolMax: limit, processes: rows))
}

private func describe(_ process: honk_process) throws -> Row {
    let pid = process.pid
    var load = honk_load()
    // What cannot be read counts as busy, which is the side that spares processes.
    let running = honk_read_load(pid, &load) < 0 || load.running
    let bytes = { (call: (pid_t, UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?) -> Int32) in
        try collect("PID \(pid)") { call(pid, &$0) }?.map(UInt8.init(bitPattern:))
    }
    return Row(
        pid: pid,
        parentPid: process.parent_pid,
        uid: process.uid,
        startSecs: process.start_secs,
        startMicros: process.start_micros,
        state: process.zombie ? "zombie" : process.stopped ? "stopped" : running ? "running" : "sleeping",
        terminal: process.terminal,
        leadsSession: process.leads_session,
        forkedWithoutExec: process.forked_without_exec,
        ignoresHangup: process.ignores_hangup,
        cpuSecs: load.cpu_secs,
        residentBytes: load.resident_bytes,
        executable: try bytes(honk_copy_executable).map { String(decoding: $0, as: UTF8.self) },
        folder: try bytes(honk_copy_folder).map { String(decoding: $0, as: UTF8.self) },
        argv: parseArguments(try bytes(honk_copy_arguments) ?? []),
        descriptors: try collect("the descriptors of PID \(pid)") { honk_list_terminals(pid, &$0) }?
            .map { Descriptor(fd: $0.fd, index: $0.index, master: $0.master) })
}
