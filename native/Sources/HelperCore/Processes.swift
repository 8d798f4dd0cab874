import Foundation
import ProcessTable

/// Copies out and frees what a C call allocated. Nil when the process has gone or is not ours to read.
func collect<Element>(_ what: String, _ call: (inout UnsafeMutablePointer<Element>?) -> Int32) throws -> [Element]? {
    var buffer: UnsafeMutablePointer<Element>?
    let count = call(&buffer)
    defer { free(buffer) }
    if count >= 0 { return Array(UnsafeBufferPointer(start: buffer, count: Int(count))) }
    if [ESRCH, EPERM, EACCES, ENOENT, EINVAL, EIO].contains(-count) { return nil }
    throw HelperError("cannot read \(what): \(String(cString: strerror(-count)))", code: -count)
}

func listProcesses() throws -> [honk_process] {
    guard let processes = try collect("the process table", { honk_list_processes(&$0) }) else {
        throw HelperError("cannot read the process table")
    }
    return processes.filter { $0.pid > 0 }
}

/// KERN_PROCARGS2 holds a count, the executable's path, padding, the arguments, and then the
/// environment, which is full of secrets and must never be taken for arguments.
func splitArgumentBlock(_ block: [UInt8]) -> (arguments: [ArraySlice<UInt8>], rest: [ArraySlice<UInt8>]) {
    let header = MemoryLayout<Int32>.size
    guard block.count > header else { return ([], []) }
    let count = Int(block.withUnsafeBytes { $0.loadUnaligned(as: Int32.self) })
    guard count > 0 else { return ([], []) }
    let afterPath = block.dropFirst(header).drop { $0 != 0 }.drop { $0 == 0 }
    let strings = afterPath.split(separator: 0, omittingEmptySubsequences: false)
    return (Array(strings.prefix(count)), Array(strings.dropFirst(count)))
}

/// In the place of the arguments that cannot be told from the environment. The probe knows it by this text.
let restUnknown = "…"

/// The count is the one that the process started with. A title that it sets later joins its arguments into one
/// string, or none, and the first variables make up the number.
func parseArguments(_ block: [UInt8]) -> [String] {
    let arguments = splitArgumentBlock(block).arguments.map { String(decoding: $0, as: UTF8.self) }
    let title = arguments.prefix(1).filter { !looksLikeVariable($0) }
    let others = arguments.dropFirst(title.count).filter { !$0.isEmpty }
    let isEnvironment = others.first.map(looksLikeVariable) == true && others.allSatisfy { $0.contains("=") }
    return isEnvironment ? title + [restUnknown] : arguments
}

private func looksLikeVariable(_ string: String) -> Bool {
    guard let first = string.first, let end = string.firstIndex(of: "=") else { return false }
    return !"-/.".contains(first) && !string[..<end].contains(" ")
}
