import Foundation

public struct HelperError: Error, CustomStringConvertible {
    public let description: String
    public init(_ description: String) { self.description = description }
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
