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
/// string, or none, and the first variables make up the number. So the list ends before anything that may be one,
/// unless it plainly has no title.
func parseArguments(_ block: [UInt8]) -> [String] {
    let arguments = splitArgumentBlock(block).arguments.map { String(decoding: $0, as: UTF8.self) }
    if hasNoTitle(arguments, path: startedPath(block)) { return arguments }
    // Only a title has spaces before its first `=`.
    let firstVariable = arguments.indices.first { mayBeVariable(arguments[$0], nameExcludes: $0 == 0 ? "/ " : "/") }
    guard let firstVariable else { return arguments }
    return arguments[..<firstVariable].filter { !$0.isEmpty } + [restUnknown]
}

/// The path that the process was started by, which lies before the arguments and so outlasts a title.
private func startedPath(_ block: [UInt8]) -> String {
    String(decoding: block.dropFirst(MemoryLayout<Int32>.size).prefix { $0 != 0 }, as: UTF8.self)
}

/// It still goes by its own name, and what follows is neither a title's padding nor the environment.
private func hasNoTitle(_ arguments: [String], path: String) -> Bool {
    guard arguments.count > 1, arguments[0] == path || path.hasSuffix("/\(arguments[0])") else { return false }
    return !arguments[1].isEmpty && !mayBeVariable(arguments[1], nameExcludes: "/")
}

/// A name may hold nearly anything. Only a flag, a path and a URL are sure to be no variable.
private func mayBeVariable(_ string: String, nameExcludes excluded: String) -> Bool {
    // By bytes, since `=` and a combining mark after it are one Character.
    guard let end = string.utf8.firstIndex(of: UInt8(ascii: "=")) else { return false }
    let name = string.utf8[..<end]
    return name.first != UInt8(ascii: "-") && !name.contains(where: excluded.utf8.contains)
}
