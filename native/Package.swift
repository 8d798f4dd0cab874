// swift-tools-version: 5.9
import PackageDescription

let package = Package(
    name: "honk-helper",
    platforms: [.macOS(.v13)],
    targets: [
        .target(name: "ProcessTable"),
        .target(name: "HelperCore", dependencies: ["ProcessTable"]),
        .executableTarget(name: "honk-helper", dependencies: ["HelperCore"]),
        .testTarget(name: "HelperCoreTests", dependencies: ["HelperCore"]),
    ]
)
