import Foundation

/// The private calls have no headers, so they are found by name at run time.
public struct Libraries {
    #if os(macOS)
        // These live in the dyld cache, so they cannot be looked for as files.
        private static let paths = [
            "/System/Library/PrivateFrameworks/SkyLight.framework/SkyLight",
            "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics",
            "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/LaunchServices",
            "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation",
        ]
    #else
        private static let paths = [ProcessInfo.processInfo.environment["HONK_STAND_IN"]].compactMap { $0 }
    #endif

    private let handles = Libraries.paths.compactMap { dlopen($0, RTLD_NOW | RTLD_GLOBAL) }

    public init() {}

    /// Releases differ in how many underscores these names have.
    func find<Function>(_ name: String) -> Function? {
        for handle in handles {
            for prefix in ["", "_", "__"] {
                if let symbol = dlsym(handle, prefix + name) { return unsafeBitCast(symbol, to: Function.self) }
            }
        }
        return nil
    }

    func require<Function>(_ name: String) throws -> Function {
        guard let function: Function = find(name) else { throw HelperError("this system has no \(name)") }
        return function
    }
}
