import Foundation

public struct HelperError: Error, CustomStringConvertible {
    public let description: String
    /// What a network file system answers once it has given up on its server.
    let isDeadMount: Bool

    public init(_ description: String, code: Int32 = 0) {
        self.description = description
        isDeadMount = [ETIMEDOUT, ESTALE, ENXIO, ENOTCONN, EHOSTDOWN, EHOSTUNREACH, ENETDOWN, ENETUNREACH].contains(code)
    }
}

/// One line of the protocol. `v` changes only when a reader of the old one would misread the new.
struct Line<Payload: Encodable>: Encodable {
    let v = 1
    let type: String
    let data: Payload

    func encoded() throws -> Data {
        let encoder = JSONEncoder()
        encoder.keyEncodingStrategy = .convertToSnakeCase
        encoder.outputFormatting = .sortedKeys
        return try encoder.encode(self) + [UInt8(ascii: "\n")]
    }
}

func emit(_ type: String, _ data: some Encodable) throws {
    try FileHandle.standardOutput.write(contentsOf: Line(type: type, data: data).encoded())
}

public func exitOnError(_ work: () throws -> Void) {
    do {
        try work()
    } catch {
        FileHandle.standardError.write(Data("\(error)\n".utf8))
        _exit(1)
    }
}
