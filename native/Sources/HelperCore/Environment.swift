/// The only variables that `examine` prints. The probe refuses a list that lacks one of its own.
let tellingVariables = ["AGENCY_WORKTREE_PATH", "TMUX"]

/// The `NAME=value` entries of a KERN_PROCARGS2 block with these names, or nil when their absence would prove nothing.
func parseVariables(_ names: [String], in block: [UInt8]) -> [String]? {
    let (arguments, rest) = splitArgumentBlock(block)
    // For a restricted binary the kernel ends the block after the arguments, and reports no error.
    guard rest.contains(where: { $0.contains(UInt8(ascii: "=")) }) else { return nil }

    var entries: [String] = []
    for name in names {
        let isEntry = { (string: ArraySlice<UInt8>) in string.starts(with: "\(name)=".utf8) }
        if let entry = rest.first(where: isEntry) {
            entries.append(String(decoding: entry, as: UTF8.self))
        } else if arguments.contains(where: isEntry) {
            // A long title leaves fewer strings than the count says, so the first variables pass for arguments.
            return nil
        }
    }
    return entries
}
