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
        XCTAssertEqual(parse("node\0"), ["node", "…"])
        XCTAssertEqual(parse("/bin/node"), ["/bin/node", "…"])
        XCTAssertEqual(parse("npm exec x --a=b"), ["npm exec x --a=b", "…"])
    }

    func testNoOddVariableLetsTheEnvironmentThrough() {
        // The last has fewer variables than arguments, so that the count runs on into the kernel's own strings.
        let environments = [".dot=secret\0B=2\0C=3", "my name=secret\0B=2\0C=3", "A=secret\0no sign\0C=3", "A=\u{301}secret\0B=2\0C=3", "A=secret\0\0\u{1}junk"]
        for environment in environments {
            let block = [4, 0, 0, 0] + Array("/bin/node\0\0a long title\0\(environment)\0".utf8)
            XCTAssertEqual(parseArguments(block), ["a long title", "…"])
        }
    }

    func testAProcessWithNoTitleKeepsArgumentsThatLookLikeVariables() {
        for arguments in [["sh", "-c", "PORT=3000 npm start"], ["/bin/sh", "x.sh", "A=b"], ["other", "--a=b", "/c=d/e"]] {
            let block = [3, 0, 0, 0] + Array("/bin/sh\0\(arguments.joined(separator: "\0"))\0KEY=secret\0".utf8)
            XCTAssertEqual(parseArguments(block), arguments)
        }
    }

    func testALineIsVersionedAndStaysOneLine() throws {
        let line = try Line(type: "apps", data: ["a\nb"]).encoded()
        XCTAssertEqual(String(decoding: line, as: UTF8.self), #"{"data":["a\nb"],"type":"apps","v":1}"# + "\n")
    }
}
