import Foundation

struct Push: Equatable {
    static let unresponsive: UInt32 = 750
    static let responsive: UInt32 = 751
    private static let pidOffset = 12

    let pid: pid_t
    let responding: Bool
}

extension Push {
    init?(type: UInt32, payload: UnsafeRawPointer?, length: UInt32) {
        guard let payload, Int(length) >= Self.pidOffset + MemoryLayout<pid_t>.size,
            type == Self.unresponsive || type == Self.responsive
        else { return nil }
        self.init(pid: payload.loadUnaligned(fromByteOffset: Self.pidOffset, as: pid_t.self), responding: type == Self.responsive)
    }
}

final class WindowServer {
    private typealias Callback = @convention(c) (UInt32, UnsafeRawPointer?, UInt32, UnsafeMutableRawPointer?) -> Void
    private typealias Register = @convention(c) (Callback, UInt32, UnsafeMutableRawPointer?) -> Int32

    private let connection: Int32
    private let isUnresponsive: @convention(c) (Int32, UnsafePointer<UInt32>) -> Bool
    private let register: Register?
    private var onPush: (Push) -> Void = { _ in }

    init(_ libraries: Libraries) throws {
        let mainConnection: @convention(c) () -> Int32 = try libraries.require("CGSMainConnectionID")
        isUnresponsive = try libraries.require("CGSEventIsAppUnresponsive")
        register = libraries.find("CGSRegisterNotifyProc")
        connection = mainConnection()
        if connection == 0 { throw HelperError("there is no Window Server in this session") }
    }

    func isResponding(serial: [UInt32]) -> Bool {
        !isUnresponsive(connection, serial)
    }

    /// False when push is unavailable, which leaves polling. The handler runs on the main queue.
    func subscribe(_ handler: @escaping (Push) -> Void) -> Bool {
        guard let register else { return false }
        onPush = handler
        let callback: Callback = { type, payload, length, context in
            guard let context, let push = Push(type: type, payload: payload, length: length) else { return }
            let server = Unmanaged<WindowServer>.fromOpaque(context).takeUnretainedValue()
            DispatchQueue.main.async { server.onPush(push) }
        }
        let context = Unmanaged.passRetained(self).toOpaque()
        return [Push.unresponsive, Push.responsive].allSatisfy { register(callback, $0, context) == 0 }
    }
}
