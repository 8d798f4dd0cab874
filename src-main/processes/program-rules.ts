// Patterns match, without case, a whole base name, bundle name (`X.app`) or package name.

export const AGENTS: Record<string, string[]> = {
  copilot: ['copilot', 'copilot-agent', 'copilot-language-server', 'github-copilot', '@github/copilot*'],
  claude: ['claude', 'Claude.app', '@anthropic-ai/claude-code*'],
  gemini: ['gemini', '@google/gemini-cli'],
  codex: ['codex', 'codex-{aarch64,x86_64}-*', 'Codex.app', '@openai/codex*'],
  opencode: ['opencode', 'opencode-ai', 'OpenCode.app'],
  aider: ['aider'],
  'cursor-agent': ['cursor-agent'],
};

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

export const HONK: string[] = ['honk', 'Honk.app', 'honk.js', 'honk-{app,daemon,sessions}{,.js}'];

/** Programs that start a shell and then only wait for it. */
export const SHELL_WRAPPERS = new Set(['login', 'su', 'sudo', 'doas', 'runuser']);

/** Programs that adopt orphans, and so hold no master on their behalf. */
export const REAPERS = new Set(['init', 'systemd', 'launchd']);
