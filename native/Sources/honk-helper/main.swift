import Foundation
import HelperCore

let arguments = Array(CommandLine.arguments.dropFirst())

exitOnError {
    let libraries = Libraries()
    if arguments.first == "scan", let stalls = parseStalls(arguments.dropFirst()) {
        try runScan(avoiding: stalls)
    } else if arguments.first == "examine", let pids = parsePids(arguments.dropFirst()) {
        try runExamine(pids)
    } else if arguments.first == "marks", let pids = parsePids(arguments.dropFirst(2)), let names = parseNames(arguments[1]) {
        try runMarks(names, of: pids)
    } else if arguments.first == "memory", let pids = parsePids(arguments.dropFirst()) {
        try runMemory(pids)
    } else if arguments.first == "sockets", let pids = parsePids(arguments.dropFirst()) {
        try runSockets(pids)
    } else if arguments.first == "streams", let pids = parsePids(arguments.dropFirst()) {
        try runStreams(pids)
    } else if arguments.count == 2, arguments[0] == "descriptors", let pid = parsePids(arguments.dropFirst())?.first {
        try runDescriptors(pid)
    } else if arguments.count == 2, arguments[0] == "hung", let interval = Double(arguments[1]), interval >= 0.5 {
        try HungCommand(libraries).run(interval: interval)
    } else {
        throw HelperError(
            "usage: honk-helper scan [PID:STEP]... | examine PID... | marks NAME,... PID... | memory PID..."
                + " | sockets PID... | streams PID... | descriptors PID | hung SECONDS")
    }
}
_exit(0)  // Nothing is buffered, and exit() could wait for a lock that a stuck thread holds.
