import Foundation
import ProcessTable

/// Copies out and frees what a C call allocated. Nil when the process has gone or is not ours to read.
func collect<Element>(_ what: String, _ call: (inout UnsafeMutablePointer<Element>?) -> Int32) throws -> [Element]? {
    var buffer: UnsafeMutablePointer<Element>?
    let count = call(&buffer)
    defer { free(buffer) }
    if count >= 0 { return Array(UnsafeBufferPointer(start: buffer, count: Int(count))) }
    if [ESRCH, EPERM, EACCES, ENOENT, EINVAL, EIO].contains(-count) { return nil }
    throw HelperError("cannot read \(what): \(String(cString: strerror(-count)))")
}

func listProcesses() throws -> [honk_process] {
    guard let processes = try collect("the process table", { honk_list_processes(&$0) }) else {
        throw HelperError("cannot read the process table")
    }
    return processes.filter { $0.pid > 0 }
}

/// KERN_PROCARGS2 holds a count, the executable's path, padding, the arguments, and then the
/// environment, which is full of secrets and must never be taken for arguments.
func parseArguments(_ block: [UInt8]) -> [String] {
    let header = MemoryLayout<Int32>.size
    guard block.count > header else { return [] }
    let count = block.withUnsafeBytes { $0.loadUnaligned(as: Int32.self) }
    let strings = block.dropFirst(header).drop { $0 != 0 }.drop { $0 == 0 }
    return strings.split(separator: 0, omittingEmptySubsequences: false)
        .prefix(max(0, Int(count)))
        .map { String(decoding: $0, as: UTF8.self) }
}
