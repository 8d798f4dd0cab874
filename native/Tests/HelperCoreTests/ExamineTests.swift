import ProcessTable
import XCTest

@testable import HelperCore

final class ExamineTests: XCTestCase {
    private func file(_ kind: honk_file_kind, _ handle: UInt64 = 0, _ peer: UInt64 = 0) -> honk_file {
        honk_file(fd: 3, kind: kind, index: 0, handle: handle, peer_handle: peer)
    }

    private func bothEnds(_ one: UInt64, _ other: UInt64) -> [honk_file] {
        [file(HONK_FILE_PIPE, one, other), file(HONK_FILE_PIPE, other, one)]
    }

    private func variables(count: UInt8, _ strings: String) -> [String]? {
        parseVariables(tellingVariables, in: [count, 0, 0, 0] + Array("/bin/node\0\0\0\(strings)".utf8))
    }

    func testOnlyTellingVariablesAreKept() {
        XCTAssertEqual(variables(count: 1, "node\0KEY=a TMUX=b\0TMUX_PANE=%1\0TMUX=/tmp/a b\0"), ["TMUX=/tmp/a b"])
        XCTAssertEqual(variables(count: 1, "node\0KEY=secret\0"), [])
    }

    func testAWithheldEnvironmentIsNotAnEmptyOne() {
        XCTAssertNil(variables(count: 2, "node\0a=b\0"))
        XCTAssertNil(variables(count: 0, "KEY=secret\0"))
        XCTAssertNil(parseVariables(tellingVariables, in: [1, 0]))
    }

    func testATitleHidesNoVariable() {
        XCTAssertEqual(variables(count: 2, "pi\0\0\0\0\0\0TMUX=a\0"), ["TMUX=a"])
        XCTAssertNil(variables(count: 2, "a long title\0TMUX=a\0KEY=secret\0"))
    }

    func testAPipeIsOwnUntilAnotherHoldsEitherEnd() {
        let files = bothEnds(1, 2) + bothEnds(3, 4) + [file(HONK_FILE_PIPE, 5, 6), file(HONK_FILE_PIPE, 7, 0)]
        let elsewhere: [Int32: [honk_file]] = [11: [file(HONK_FILE_PIPE, 4, 3)], 12: [file(HONK_FILE_UNREADABLE)]]
        XCTAssertEqual(findOwnPipes(in: files, others: { [10, 11] }, pipesOf: { elsewhere[$0] }), [1, 2])
        XCTAssertEqual(findOwnPipes(in: files, others: { [12] }, pipesOf: { elsewhere[$0] }), [])
    }

    func testOnlyARevokedDescriptorCountsAsClosed() {
        let fifo = file(HONK_FILE_FIFO)
        XCTAssertEqual(classify([file(HONK_FILE_REVOKED), fifo], ownPipes: []), [OpenFile(fd: 3, kind: "pipe")])
        XCTAssertNil(classify([file(HONK_FILE_UNREADABLE), fifo], ownPipes: []))
    }

    func testEveryWordMustBeAPid() {
        XCTAssertEqual(parsePids(["7", "8", "7"]), [7, 8])
        for words: ArraySlice<String> in [[], ["0"], ["-1"], ["7", "KEY"], ["99999999999"]] {
            XCTAssertNil(parsePids(words))
        }
    }
}
