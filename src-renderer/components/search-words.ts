/** A test of whether some texts have every word of a query between them, in any order and any case. */
export function hasEveryWord(query: string): (texts: (string | number)[]) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const tests = words.map(testFor);
  return (texts) => {
    const text = texts.join(' ').toLowerCase();
    return tests.every((test) => test(text));
  };
}

/** A number must match whole, so that 300 does not find port 3000. */
function testFor(word: string): (text: string) => boolean {
  if (!/^\d+$/.test(word)) return (text) => text.includes(word);
  const whole = new RegExp(`(?<!\\d)${word}(?!\\d)`);
  return (text) => whole.test(text);
}
