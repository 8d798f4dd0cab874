import HelperCore

let arguments = Array(CommandLine.arguments.dropFirst())

exitOnError {
    let libraries = Libraries()
    if arguments == ["scan"] {
        try runScan()
    } else if arguments.first == "examine", let pids = parsePids(arguments.dropFirst()) {
        try runExamine(pids)
    } else if arguments.count == 2, arguments[0] == "descriptors", let pid = parsePids(arguments.dropFirst())?.first {
        try runDescriptors(pid)
    } else if arguments.count == 2, arguments[0] == "hung", let interval = Double(arguments[1]), interval >= 0.5 {
        try HungCommand(libraries).run(interval: interval)
    } else {
        throw HelperError("usage: honk-helper scan | examine PID... | descriptors PID | hung SECONDS")
    }
}
