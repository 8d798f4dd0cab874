import Foundation

/// A healthy process takes less, so errands mostly run one at a time, and many stuck ones wait together.
private let headStart = DispatchTimeInterval.milliseconds(10)
/// Hundreds of times what a process takes, and yet two of these fit well into Honk's limit for a scan.
private let deadline = DispatchTimeInterval.seconds(2)

/// Fills in a value step by step, on a thread of its own. A call that waits for a dead network mount
/// cannot be interrupted, so the thread is left behind, and what it had read by then is kept.
/// Nothing goes on to that process's other files: each call that sticks holds on to it, and there may be thousands.
final class Errand<Value, Step>: @unchecked Sendable {
    private let lock = NSLock()
    private let done = DispatchGroup()
    private let startedAt = DispatchTime.now()
    private var value: Value
    private var unfinished: Step?
    private var error: Error?

    /// `perform` returns false to stop at that step, as if it had never answered.
    init(_ initial: Value, steps: [Step], perform: @escaping (Step, inout Value) throws -> Bool) {
        value = initial
        unfinished = steps.first
        done.enter()
        Thread.detachNewThread {
            self.run(steps, perform)
            self.done.leave()
        }
        _ = done.wait(timeout: startedAt + headStart)
    }

    /// What has been read by its deadline, and the step that has not finished, if there is one.
    func outcome() throws -> (value: Value, unfinished: Step?) {
        _ = done.wait(timeout: startedAt + deadline)
        return try locked {
            if let error { throw error }
            return (value, unfinished)
        }
    }

    private func run(_ steps: [Step], _ perform: (Step, inout Value) throws -> Bool) {
        var draft = locked { value }
        do {
            for (index, step) in steps.enumerated() {
                guard try perform(step, &draft) else { return }
                locked { (value, unfinished) = (draft, steps.dropFirst(index + 1).first) }
            }
        } catch {
            locked { self.error = error }
        }
    }

    private func locked<Result>(_ work: () throws -> Result) rethrows -> Result {
        lock.lock()
        defer { lock.unlock() }
        return try work()
    }
}
