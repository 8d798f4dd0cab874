import { EXIT } from '../command-result.ts';
import type { CommandDefinition } from '../definition.ts';

/** What may follow each run of command words. */
type Table = [words: string, choices: string][];

// Each script finds the longest run of command words at the start of the line, and offers what follows it.
const SCRIPTS: Record<string, (table: Table) => string> = {
  bash: (table) => `${lookUp(table)}
_honk() { COMPREPLY=($(compgen -W "$(_honk_choices "\${COMP_WORDS[*]:1:COMP_CWORD-1}")" -- "\${COMP_WORDS[COMP_CWORD]}")); }
complete -o default -F _honk honk`,

  // It works both through eval and as a file on fpath, where Homebrew puts it.
  zsh: (table) => `#compdef honk
${lookUp(table)}
_honk() { compadd -- $(_honk_choices "\${words[2,CURRENT-1]}"); }
if [[ \${funcstack[1]} == _honk ]]; then _honk; else compdef _honk honk; fi`,

  fish: (table) => `function __honk_choices
  switch (string join ' ' -- (commandline -opc)[2..] '')""
${table.map(fishCase).join('\n')}
  end
end
complete -c honk -f -a '(__honk_choices)'`,
};

export async function run(
  _flags: unknown,
  [shell = '']: string[],
  catalog: CommandDefinition[],
): Promise<number> {
  process.stdout.write(`${SCRIPTS[shell]?.(tableOf(catalog))}\n`);
  return EXIT.ok;
}

function fishCase([words, choices]: Table[number]): string {
  return `    case '${asPrefix(words)}*'\n      printf '%s\\n' ${choices}`;
}

function asPrefix(words: string): string {
  return words === '' ? '' : `${words} `;
}

function lookUp(table: Table): string {
  const cases = table.map(([words, choices]) => `    '${asPrefix(words)}'*) echo '${choices}' ;;`);
  return `_honk_choices() {\n  case "$1 " in\n${cases.join('\n')}\n  esac\n}`;
}

/** Longest first. */
function tableOf(catalog: CommandDefinition[]): Table {
  const choices = new Map<string, Set<string>>();
  const offer = (words: string[], next: string[]): void => {
    const key = words.join(' ');
    const earlier = choices.get(key) ?? [];
    choices.set(key, new Set([...earlier, ...next]));
  };
  for (const { path, options, arguments: operands = [] } of catalog) {
    path.forEach((word, depth) => offer(path.slice(0, depth), [word]));
    offer(path, [
      ...operands.flatMap(({ argChoices }) => argChoices ?? []),
      ...options.flatMap(({ long }) => long ?? []),
      '--help',
    ]);
  }
  return [...choices]
    .map(([words, next]): Table[number] => [words, [...next].join(' ')])
    .sort(([a], [b]) => b.length - a.length);
}
