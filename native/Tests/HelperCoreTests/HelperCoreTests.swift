import XCTest

@testable import HelperCore

final class HelperCoreTests: XCTestCase {
    private func push(type: UInt32, length: UInt32) -> Push? {
        let words: [Int32] = [0, 0, 0, 4242]
        return words.withUnsafeBytes { Push(type: type, payload: $0.baseAddress, length: length) }
    }

    func testPushCarriesThePid() {
        XCTAssertEqual(push(type: 750, length: 16), Push(pid: 4242, responding: false))
        XCTAssertEqual(push(type: 751, length: 24), Push(pid: 4242, responding: true))
    }

    func testShortOrForeignPushIsDropped() {
        XCTAssertNil(push(type: 750, length: 15))
        XCTAssertNil(push(type: 752, length: 16))
        XCTAssertNil(Push(type: 750, payload: nil, length: 16))
    }

    func testOnlyAppsThatPeopleUseCanHang() {
        XCTAssertTrue(Registration(type: "Foreground").canHang)
        XCTAssertTrue(Registration(type: "UIElement", bundlePath: "/Applications/Stats.app").canHang)
        XCTAssertFalse(Registration(type: "BackgroundOnly", bundlePath: "/Applications/Sync.app").canHang)
        for path in ["/System/Library/CoreServices/Spotlight.app", "/x/hiservices.xpc", "/Applications/A.app/Contents/Helper.app"] {
            XCTAssertFalse(Registration(type: "UIElement", bundlePath: path).canHang, path)
        }
    }

    func testArgumentsStopBeforeTheEnvironment() {
        let strings = Array("/bin/node\0\0\0node\0\0a b\0TOKEN=secret\0".utf8)
        XCTAssertEqual(parseArguments([3, 0, 0, 0] + strings), ["node", "", "a b"])
        XCTAssertEqual(parseArguments([255, 255, 255, 255] + strings), [])
        XCTAssertEqual(parseArguments([1, 0]), [])
    }

    func testATitleDoesNotTurnVariablesIntoArguments() {
        func parse(_ strings: String) -> [String] {
            parseArguments([4, 0, 0, 0] + Array("/bin/node\0\0\(strings)\0A=secret\0B=x y\0C=3\0D=4\0E=5\0".utf8))
        }
        XCTAssertEqual(parse("a title as long as all four"), ["a title as long as all four", "…"])
        XCTAssertEqual(parse("nearly as long\0"), ["nearly as long", "…"])
        XCTAssertEqual(parse("\0\0\0\0\0"), ["…"])
        XCTAssertEqual(parse("make\0CC=gcc\0all\0--jobs=2"), ["make", "CC=gcc", "all", "--jobs=2"])
    }

    func testALineIsVersionedAndStaysOneLine() throws {
        let line = try Line(type: "apps", data: ["a\nb"]).encoded()
        XCTAssertEqual(String(decoding: line, as: UTF8.self), #"{"data":["a\nb"],"type":"apps","v":1}"# + "\n")
    }
}
