// Patterns match, without case, a whole base name, bundle name (`X.app`) or package name.

/** How to start an agent, for a task or by hand. */
export interface Preset {
  /** What tasks call it, when that is not its label. */
  name?: string;
  program: string;
  /** Its first prompt goes in `{prompt}`, after `--` or `=` so that a leading hyphen makes no option of it. */
  prompt: string[];
  /** What takes up the latest conversation of the current folder. */
  resume: string[];
}

/** The variables that an agent sets for its children, and that nobody else does. */
export interface MarkRule {
  /** On its tool servers and on its commands. */
  onAll: string[];
  /** On its shell commands alone, which tells them from its tool servers. */
  onCommands: string[];
  /** Those that name its PID, each with the pattern that finds it in the value. */
  pidIn?: Record<string, RegExp>;
}

interface AgentRule {
  names: string[];
  /** Where it is installed, for an agent whose file has no telling name. */
  folder?: string;
  /** The options and subcommands with which it does one job and then exits. */
  jobWords: string[];
  preset: Preset;
  /** It runs on plain Node, and leaves SIGUSR1 to Node, which opens its inspector. */
  isPlainNode?: true;
  /** Left out, what it starts is known to be its own only by having been seen under it. */
  marks?: MarkRule;
}

/** A task's default agent is the first of these that is installed, so those that have been run lead. */
export const AGENTS: Record<string, AgentRule> = {
  claude: {
    names: ['claude', 'Claude.app', '@anthropic-ai/claude-code*'],
    folder: '/share/claude/versions/',
    jobWords: ['-p', '--print'],
    preset: { name: 'claude-code', program: 'claude', prompt: ['--', '{prompt}'], resume: ['--continue'] },
    // Not CLAUDECODE, which its editor extensions also set in the terminals that a person works in.
    marks: {
      onAll: ['CLAUDE_CODE_SESSION_ID', 'CLAUDE_CODE_MESSAGING_SOCKET'],
      onCommands: ['CLAUDE_PID', 'CLAUDE_CODE_CHILD_SESSION'],
      pidIn: { CLAUDE_PID: /^(\d+)$/, CLAUDE_CODE_MESSAGING_SOCKET: /\/(\d+)\.sock$/ },
    },
  },
  codex: {
    names: ['codex', 'codex-{aarch64,x86_64}-*', 'Codex.app', 'ChatGPT.app', '@openai/codex*'],
    jobWords: ['exec', 'e', 'review'],
    preset: { program: 'codex', prompt: ['--', '{prompt}'], resume: ['resume', '--last'] },
    marks: { onAll: [], onCommands: ['CODEX_THREAD_ID'] },
  },
  gemini: {
    names: ['gemini', '@google/gemini-cli'],
    jobWords: ['-p', '--prompt'],
    preset: { program: 'gemini', prompt: ['--prompt-interactive={prompt}'], resume: ['--resume', 'latest'] },
    isPlainNode: true,
    marks: { onAll: ['GEMINI_CLI'], onCommands: ['GEMINI_CLI_IN_SHELL'] },
  },
  copilot: {
    names: ['copilot', 'copilot-agent', 'copilot-language-server', 'github-copilot', '@github/copilot*'],
    jobWords: ['-p', '--prompt'],
    preset: { program: 'copilot', prompt: ['--interactive={prompt}'], resume: ['--continue'] },
  },
  opencode: {
    names: ['opencode', 'opencode-ai', 'OpenCode.app'],
    jobWords: ['run'],
    preset: { program: 'opencode', prompt: ['--prompt={prompt}'], resume: ['--continue'] },
  },
  qwen: {
    names: ['qwen', '@qwen-code/qwen-code'],
    jobWords: ['-p', '--prompt'],
    preset: { program: 'qwen', prompt: ['--prompt-interactive={prompt}'], resume: ['--continue'] },
  },
  droid: {
    names: ['droid'],
    jobWords: ['exec'],
    preset: { program: 'droid', prompt: ['--', '{prompt}'], resume: ['--resume'] },
  },
  goose: {
    names: ['goose', 'goosed', 'Goose.app'],
    jobWords: ['run'],
    preset: { program: 'goose', prompt: ['run', '-s', '--text={prompt}'], resume: ['session', '--resume'] },
  },
  kiro: {
    names: ['kiro-cli', 'kiro-cli-chat'],
    jobWords: ['--no-interactive'],
    preset: { program: 'kiro-cli', prompt: ['chat', '--', '{prompt}'], resume: ['chat', '--resume'] },
  },
  'cursor-agent': {
    names: ['cursor-agent'],
    folder: '/cursor-agent/versions/',
    jobWords: ['-p', '--print'],
    preset: { program: 'agent', prompt: ['--', '{prompt}'], resume: ['--continue'] },
  },
  amp: {
    names: ['amp', '@sourcegraph/amp', '@ampcode/cli*'],
    jobWords: ['-x', '--execute'],
    preset: { program: 'amp', prompt: [], resume: ['threads', 'continue'] },
  },
  crush: {
    names: ['crush', '@charmland/crush'],
    jobWords: ['run'],
    preset: { program: 'crush', prompt: [], resume: ['--continue'] },
  },
  aider: {
    names: ['aider'],
    jobWords: ['-m', '--message', '--msg', '-f', '--message-file'],
    preset: { program: 'aider', prompt: [], resume: ['--restore-chat-history'] },
  },
};

/** For the agents that settings add. */
export const USUAL_JOB_WORDS = ['-p', '--prompt', '--print', 'exec', 'run'];

/** The argument after one of these is no prompt. After any other option it might be. */
export const OPTIONS_WITH_VALUES = new Set(['-m', '--model', '-r', '--resume', '--session-id']);

/** On macOS every Python script runs from this bundle, which makes none of them a desktop app. */
export const INTERPRETER_BUNDLES = /^Python[\d.]*\.app$/i;

const TERMINALS = `
  Terminal.app iTerm.app iTerm2 iTermServer* Warp.app warp-terminal Hyper.app hyper Tabby.app tabby
  Ghostty.app ghostty Alacritty.app alacritty kitty.app kitty WezTerm.app wezterm wezterm-*
  xterm uxterm rxvt urxvt urxvtd st foot konsole yakuake gnome-terminal* kgx ptyxis* xfce4-terminal
  mate-terminal lxterminal qterminal tilix terminator guake cosmic-term rio ttyd`;
const MULTIPLEXERS = 'tmux tmate screen zellij shpool dtach abduco';
const EDITORS = `
  code code-insiders code-server code-oss codium Cursor.app cursor Windsurf.app windsurf Zed.app zed zed-editor
  Xcode.app Nova.app sublime_text vi vim vim.* gvim MacVim.app nvim neovide emacs emacs-* Emacs.app hx kate
  idea pycharm webstorm goland clion rider rubymine phpstorm rustrover studio`;
const EDITOR_BUNDLES = [
  'Visual Studio Code*.app',
  'VSCodium.app',
  'Sublime Text.app',
  'Android Studio*.app',
  '{IntelliJ IDEA,PyCharm,WebStorm,GoLand,CLion,Rider,RubyMine,PhpStorm,RustRover}*.app',
];
const REMOTE_ACCESS = 'sshd sshd-session dropbear mosh-server etserver etterminal tailscaled teleport';
const CONTAINERS =
  'containerd-shim* conmon dockerd docker podman runc crun lxc-* systemd-nspawn Docker.app OrbStack.app';

export const HOSTS: string[] = [TERMINALS, MULTIPLEXERS, EDITORS, REMOTE_ACCESS, CONTAINERS]
  .flatMap((names) => names.trim().split(/\s+/))
  .concat(EDITOR_BUNDLES);

/** The `argv[0]` of the leaker that `honk doctor --self-test` starts. */
export const SELF_TEST_LEAKER = 'honk-self-test-leaker';

/** The `argv[0]` of each process of the leftover that it starts. */
export const SELF_TEST_SERVER = 'honk-self-test-server';

/** How the name of its temporary folder begins. */
export const SELF_TEST_FOLDER = 'honk-self-test-';

export const HONK: string[] = [
  SELF_TEST_LEAKER,
  SELF_TEST_SERVER,
  'honk-self-test.js',
  'honk',
  'Honk.app',
  'honk.js',
  'honk-{app,daemon,inspector,mcp,sessions}{,.js,.mjs}',
];

/** Programs that start a shell and then only wait for it. */
export const SHELL_WRAPPERS = new Set(['login', 'su', 'sudo', 'doas', 'runuser']);

/** Programs that adopt orphans, and so hold no master on their behalf. */
export const REAPERS = new Set(['init', 'systemd', 'launchd']);
