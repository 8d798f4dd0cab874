export interface FormulaSource {
  homepage: string;
  /** Of the npm package. Homebrew reads the version from it. */
  url: string;
  sha256: string;
}

/** Homebrew wants a formula's file named after its class. */
export const FORMULA_FILE = 'honk-watchdog.rb';

/** Installs the command, without the app. */
export function homebrewFormula({ homepage, url, sha256 }: FormulaSource): string {
  return `class HonkWatchdog < Formula
  desc "Frees the terminals, ports and memory that coding agents leave behind"
  homepage "${homepage}"
  url "${url}"
  sha256 "${sha256}"
  license "MIT"

  depends_on "node"

  def install
    system "npm", "install", *std_npm_args
    bin.install_symlink libexec/"bin/honk"
    generate_completions_from_executable(bin/"honk", "completion")
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/honk --version")
  end
end
`;
}
