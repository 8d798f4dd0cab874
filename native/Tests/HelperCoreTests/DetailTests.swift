import ProcessTable
import XCTest

@testable import HelperCore

final class DetailTests: XCTestCase {
    private func channel(
        _ kind: honk_channel_kind, _ handle: UInt64 = 0, _ peer: UInt64 = 0, cannotReceive: Bool = false, port: UInt16 = 0
    ) -> honk_channel {
        honk_channel(
            fd: 0, kind: kind, handle: handle, peer_handle: peer, cannot_receive: cannotReceive, port: port,
            has_address: false)
    }

    func testAPipeIsDesertedWithoutAPeer() {
        XCTAssertTrue(channel(HONK_CHANNEL_PIPE, 1, 0).isDeserted)
        XCTAssertFalse(channel(HONK_CHANNEL_PIPE, 1, 2).isDeserted)
    }

    func testASocketMustAlsoBeUnableToReceive() {
        XCTAssertTrue(channel(HONK_CHANNEL_UNIX_STREAM, 1, 0, cannotReceive: true).isDeserted)
        XCTAssertFalse(channel(HONK_CHANNEL_UNIX_STREAM, 1, 0).isDeserted)
        XCTAssertFalse(channel(HONK_CHANNEL_UNIX_STREAM, 1, 2, cannotReceive: true).isDeserted)
    }

    func testWhatCannotBeReadIsNotDeserted() {
        XCTAssertFalse(channel(HONK_CHANNEL_PIPE, 0, 0).isDeserted)
        XCTAssertFalse(channel(HONK_CHANNEL_UNREADABLE, 1, 0, cannotReceive: true).isDeserted)
        XCTAssertFalse(channel(HONK_CHANNEL_OTHER, 1, 0, cannotReceive: true).isDeserted)
    }

    func testASocketWithAnAddressAndAPeerHasAClient() {
        var socket = channel(HONK_CHANNEL_UNIX_STREAM, 1, 2)
        XCTAssertFalse(summarizeSockets([socket]).hasLocalClient)
        socket.has_address = true
        XCTAssertTrue(summarizeSockets([socket]).hasLocalClient)
        socket.peer_handle = 0
        XCTAssertFalse(summarizeSockets([socket]).hasLocalClient)
    }

    func testAnUnreadableChannelMayBeAConnection() {
        let tcp = [
            channel(HONK_CHANNEL_TCP_LISTENING, port: 80), channel(HONK_CHANNEL_TCP_ESTABLISHED, port: 81),
            channel(HONK_CHANNEL_OTHER, port: 82),
        ]
        XCTAssertEqual(summarizeSockets(tcp), Sockets(ports: [80], connections: [81]))
        XCTAssertEqual(summarizeSockets(tcp + [channel(HONK_CHANNEL_UNREADABLE)]), Sockets(ports: [80], connections: nil))
    }

    func testAHolderHasThatEndOfThatKind() throws {
        let wanted = try XCTUnwrap(End(HONK_CHANNEL_PIPE, 2))
        let held: [Int32: [honk_channel]] = [
            10: [channel(HONK_CHANNEL_PIPE, 1, 2)],
            11: [channel(HONK_CHANNEL_PIPE, 2, 1), channel(HONK_CHANNEL_PIPE, 2, 1)],
            12: [channel(HONK_CHANNEL_UNIX_STREAM, 2, 1)],
        ]
        XCTAssertEqual(findHolders(of: [wanted], everyone: { [10, 11, 12, 13] }, channelsOf: { held[$0] }), [wanted: [11]])
    }

    func testNobodyIsReadWithNoEndToLookFor() throws {
        let holders = try findHolders(of: [], everyone: { throw HelperError("listed") }, channelsOf: { _ in nil })
        XCTAssertEqual(holders, [:])
    }

    func testOnlyWholeNamesAreLookedFor() {
        XCTAssertEqual(parseNames("TMUX,A_1"), ["TMUX", "A_1"])
        for word in ["", "A,", "A=", "A B", "901", "É"] { XCTAssertNil(parseNames(word), word) }
        let block = [1, 0, 0, 0] + Array("/bin/node\0node\0A_TOKEN=secret\0A=1\0TMUX=b\0".utf8)
        XCTAssertEqual(parseVariables(["A", "B"], in: block), ["A=1"])
    }
}
