import Foundation
import ProcessTable

private struct Row<Detail: Encodable>: Encodable {
    let pid: pid_t
    let startSecs: Int64
    let detail: Detail
}

private struct Marks: Encodable {
    /// Nil when the kernel withholds the environment, or a title hides a part of it.
    let entries: [String]?
}

/// Reads a word such as `TMUX,CLAUDE_PID`. Nil unless each part is the name of a variable.
public func parseNames(_ word: String) -> [String]? {
    let names = word.split(separator: ",", omittingEmptySubsequences: false)
    let isName = { (name: Substring) in
        name.first?.isNumber == false && name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") }
    }
    return names.allSatisfy(isName) ? names.map(String.init) : nil
}

/// Prints the variables with these names, and no other.
public func runMarks(_ names: [String], of pids: Set<pid_t>) throws {
    var marks: [pid_t: Marks] = [:]
    for pid in pids {
        guard let block = try collect("the environment of PID \(pid)", { honk_copy_arguments(pid, &$0) }) else { continue }
        marks[pid] = Marks(entries: parseVariables(names, in: block.map(UInt8.init(bitPattern:))))
    }
    try emitDetails("marks", marks)
}

public func runMemory(_ pids: Set<pid_t>) throws {
    var footprints: [pid_t: UInt64] = [:]
    for pid in pids {
        var bytes: UInt64 = 0
        if honk_read_footprint(pid, &bytes) >= 0 { footprints[pid] = bytes }
    }
    try emitDetails("memory", footprints)
}

public func runSockets(_ pids: Set<pid_t>) throws {
    var sockets: [pid_t: Sockets] = [:]
    for pid in pids { sockets[pid] = try listChannels(pid).map(summarizeSockets) }
    try emitDetails("sockets", sockets)
}

func listChannels(_ pid: pid_t) throws -> [honk_channel]? {
    try collect("the pipes and sockets of PID \(pid)") { honk_list_channels(pid, &$0) }
}

/// Prints one line, with a row for each of these processes that still lives.
func emitDetails<Detail: Encodable>(_ type: String, _ details: [pid_t: Detail]) throws {
    // Listed last, so that a start time that still matches vouches for the detail.
    let living = try listProcesses().filter { !$0.zombie }
    let rows = living.compactMap { process in
        details[process.pid].map { Row(pid: process.pid, startSecs: process.start_secs, detail: $0) }
    }
    try emit(type, ["processes": rows])
}
