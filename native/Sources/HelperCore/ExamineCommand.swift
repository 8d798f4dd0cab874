import Foundation
import ProcessTable

/// Nil is what could not be read.
private struct Reading {
    let files: [OpenFile]?
    let environment: [String]?
    let cpuSecs: Double?
}

private struct Row: Encodable {
    let pid: pid_t
    let startSecs: Int64
    let hasTerminal, traced: Bool
    let files: [OpenFile]?
    let environment: [String]?
    let cpuSecs: Double?
}

private struct Examination: Encodable {
    let variables: [String]
    let processes: [Row]
}

/// Nil unless there is at least one word, and each is a PID.
public func parsePids(_ words: ArraySlice<String>) -> Set<pid_t>? {
    let pids = words.compactMap { pid_t($0) }.filter { $0 > 0 }
    return pids.isEmpty || pids.count < words.count ? nil : Set(pids)
}

/// Prints a closer look at some processes as one line. One that has gone is left out.
public func runExamine(_ pids: Set<pid_t>) throws {
    var readings: [pid_t: Reading] = [:]
    for (pid, listing) in pids.map({ ($0, listFiles($0)) }) {
        let files = try listing.outcome().value.flatMap { try nameKinds(of: $0, heldBy: pid) }
        readings[pid] = Reading(
            files: files, environment: try readEnvironment(pid), cpuSecs: readCpuSecs(pid))
    }
    // Listed last, so that a start time that still matches vouches for all of the above.
    let living = try listProcesses().filter { !$0.zombie }
    let rows = living.compactMap { process -> Row? in
        guard let reading = readings[process.pid] else { return nil }
        return Row(
            pid: process.pid,
            startSecs: process.start_secs,
            hasTerminal: process.has_terminal,
            traced: process.traced,
            files: reading.files,
            environment: reading.environment,
            cpuSecs: reading.cpuSecs)
    }
    try emit("examine", Examination(variables: tellingVariables, processes: rows))
}

/// The one part that asks a file system, which may be a dead mount.
private func listFiles(_ pid: pid_t) -> Errand<[honk_file]?, ScanStep> {
    Errand(nil, steps: [.descriptors]) { _, files in
        files = try collect("the descriptors of PID \(pid)") { honk_list_files(pid, &$0) }
        return true
    }
}

private func nameKinds(of files: [honk_file], heldBy pid: pid_t) throws -> [OpenFile]? {
    let ownPipes = try findOwnPipes(
        in: files,
        others: { try listProcesses().map(\.pid).filter { $0 != pid } },
        pipesOf: { other in try collect("the pipes of PID \(other)") { honk_list_pipes(other, &$0) } })
    return classify(files, ownPipes: ownPipes)
}

private func readEnvironment(_ pid: pid_t) throws -> [String]? {
    guard let block = try collect("the environment of PID \(pid)", { honk_copy_arguments(pid, &$0) }) else { return nil }
    return parseVariables(tellingVariables, in: block.map(UInt8.init(bitPattern:)))
}

private func readCpuSecs(_ pid: pid_t) -> Double? {
    var load = honk_load()
    // Starting a program takes some time, so zero is no measurement.
    guard honk_read_load(pid, &load) >= 0, load.cpu_secs > 0 else { return nil }
    return load.cpu_secs
}
