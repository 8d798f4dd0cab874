import Foundation

struct App: Encodable {
    let pid: pid_t
    let startSecs: Int64
    let name: String
    let bundleId: String?
    let cause: String?
    var responding: Bool
}

/// Reports every app at each poll, which doubles as a heartbeat, and again when a push changes one.
public final class HungCommand {
    private struct Report: Encodable {
        let pushAvailable: Bool
        let apps: [App]
    }

    private let launchServices: LaunchServices
    private let windowServer: WindowServer
    private var pushAvailable = false
    private var apps: [App] = []
    private var nonApps = NonApps()

    public init(_ libraries: Libraries) throws {
        launchServices = try LaunchServices(libraries)
        windowServer = try WindowServer(libraries)
    }

    public func run(interval: TimeInterval) throws {
        // Honk holds the other end, so the helper goes when Honk does, however that happens.
        Thread.detachNewThread {
            while !FileHandle.standardInput.availableData.isEmpty {}
            _exit(0)  // Nothing is buffered, and exit() could wait for a lock that another thread holds.
        }
        pushAvailable = windowServer.subscribe { push in exitOnError { try self.apply(push) } }
        try poll()
        let timer = Timer.scheduledTimer(withTimeInterval: interval, repeats: true) { _ in exitOnError(self.poll) }
        timer.tolerance = interval / 10
        // The Window Server delivers through the CFRunLoop beneath this one; dispatchMain() would not run it.
        RunLoop.main.run()
    }

    private func poll() throws {
        let now = Date()
        let living = try listProcesses().filter { !$0.zombie }
        nonApps.keepOnly(Set(living.map(\.pid)))
        apps = living.filter { !nonApps.contains($0, at: now) }.compactMap { process in
            guard let (serial, registration) = launchServices.app(withPid: process.pid), registration.canHang else {
                nonApps.add(process, at: now)
                return nil
            }
            return App(
                pid: process.pid,
                startSecs: process.start_secs,
                name: registration.name ?? registration.bundleId ?? "PID \(process.pid)",
                bundleId: registration.bundleId,
                cause: process.traced ? "debugger" : process.stopped ? "stopped" : nil,
                responding: windowServer.isResponding(serial: serial))
        }
        try emit("apps", Report(pushAvailable: pushAvailable, apps: apps))
    }

    private func apply(_ push: Push) throws {
        guard let index = apps.firstIndex(where: { $0.pid == push.pid }) else { return nonApps.forget(push.pid) }
        apps[index].responding = push.responding
        try emit("apps", Report(pushAvailable: pushAvailable, apps: apps))
    }
}
