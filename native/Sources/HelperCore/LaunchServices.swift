import Foundation

struct Registration: Equatable {
    var type: String
    var name: String?
    var bundleId: String?
    var bundlePath: String?

    /// Services without windows never read events, so the Window Server calls them hung for ever.
    var canHang: Bool {
        if type == "Foreground" { return true }
        guard type == "UIElement", let bundlePath else { return false }
        return bundlePath.hasSuffix(".app") && !bundlePath.hasPrefix("/System/") && !bundlePath.contains(".app/")
    }
}

/// Core Foundation objects stay raw pointers here, so each one that is created or copied is released by hand.
struct LaunchServices {
    private typealias Object = UnsafeRawPointer
    private static let currentSession: Int32 = -1
    private static let utf8: UInt32 = 0x0800_0100

    private let createSerial: @convention(c) (Object?, pid_t) -> Object?
    private let splitSerial: @convention(c) (Object, UnsafeMutablePointer<UInt32>, UnsafeMutablePointer<UInt32>) -> Void
    private let copyInformation: @convention(c) (Int32, Object, Object?) -> Object?
    private let createString: @convention(c) (Object?, UnsafePointer<CChar>, UInt32) -> Object?
    private let readString: @convention(c) (Object, UnsafeMutablePointer<CChar>, Int, UInt32) -> UInt8
    private let lookUp: @convention(c) (Object, Object) -> Object?
    private let release: @convention(c) (Object) -> Void

    init(_ libraries: Libraries) throws {
        createSerial = try libraries.require("LSASNCreateWithPid")
        splitSerial = try libraries.require("LSASNExtractHighAndLowParts")
        copyInformation = try libraries.require("LSCopyApplicationInformation")
        createString = try libraries.require("CFStringCreateWithCString")
        readString = try libraries.require("CFStringGetCString")
        lookUp = try libraries.require("CFDictionaryGetValue")
        release = try libraries.require("CFRelease")
    }

    /// Nil for a process that is no app, about which the Window Server's answer would mean nothing.
    func app(withPid pid: pid_t) -> (serial: [UInt32], registration: Registration)? {
        guard let serial = createSerial(nil, pid) else { return nil }
        defer { release(serial) }
        var (high, low): (UInt32, UInt32) = (0, 0)
        splitSerial(serial, &high, &low)
        guard high != 0 || low != 0, let information = copyInformation(Self.currentSession, serial, nil) else { return nil }
        defer { release(information) }
        guard let type = string("ApplicationType", in: information) else { return nil }
        let registration = Registration(
            type: type,
            name: string("LSDisplayName", in: information),
            bundleId: string("CFBundleIdentifier", in: information),
            bundlePath: string("LSBundlePath", in: information))
        return ([high, low], registration)
    }

    private func string(_ name: String, in dictionary: Object) -> String? {
        guard let key = createString(nil, name, Self.utf8) else { return nil }
        defer { release(key) }
        var buffer = [CChar](repeating: 0, count: 4096)
        guard let value = lookUp(dictionary, key), readString(value, &buffer, 4096, Self.utf8) != 0 else { return nil }
        return String(decoding: buffer.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}
